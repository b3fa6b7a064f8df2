/** Builds and runs images with no engine and no image registry. It takes root. */
import { execFile } from "node:child_process"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { CHECKOUT, Machine } from "../support/machine.ts"
import { installerEnv } from "../support/npm.ts"
import { scratchFolder } from "../support/scratch.ts"

/** The user `node` of the official images. */
export const NODE_UID = 1000
const CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"

const storage = scratchFolder("storage")
const BUILDAH = ["buildah", "--storage-driver=vfs", `--root=${storage}/root`, `--runroot=${storage}/run`]

export interface ImageConfig {
  Entrypoint: string[]
  Cmd: string[]
  Volumes?: Record<string, unknown>
  Healthcheck: { Test: string[] }
}

/** With the machine's own settings for its package mirrors. */
async function output(...[program, ...args]: string[]): Promise<string> {
  const env = installerEnv()
  const { stdout } = await promisify(execFile)(program, args, { env: { ...env, PATH: `${env.PATH}:/usr/sbin:/sbin` } })
  return stdout.trim()
}

const buildah = (...args: string[]): Promise<string> => output(...BUILDAH, ...args)

/** Debian and Node at the versions that `node:24-bookworm` names, laid out as that image is. */
async function makeBase(name: string): Promise<string> {
  const [, major, suite] = /^node:(\d+)-([a-z]+)/.exec(name)
  const container = await buildah("from", "scratch")
  const [root, node] = [await buildah("mount", container), join(scratchFolder("node"), "prefix")]
  const [mirror] = (
    await output("apt-get", "indextargets", "--format=$(REPO_URI)", "Origin: Debian", "Label: Debian")
  ).split("\n")
  await Promise.all([
    // --foreign unpacks the packages and configures none, in half the time.
    output("debootstrap", "--variant=minbase", "--foreign", suite, root, mirror),
    output(
      ...["micromamba", "create", "--yes", "--override-channels", "--channel=conda-forge"],
      ...[`--prefix=${node}`, "--relocate-prefix=/usr/local", `nodejs=${major}`],
    ),
  ])
  await output("cp", "--archive", `${node}/.`, join(root, "usr", "local"))
  // In a container, debootstrap makes this a link to itself.
  rmSync(join(root, "proc"), { recursive: true })
  // The vfs driver copies every file at each step.
  for (const unused of ["var/cache/apt", "usr/share/locale", "usr/share/doc", "usr/share/man", "usr/local/include"])
    rmSync(join(root, unused), { recursive: true, force: true })
  writeFileSync(
    join(root, "etc/passwd"),
    `root:x:0:0::/root:/bin/sh\nnode:x:${NODE_UID}:${NODE_UID}::/home/node:/bin/sh\n`,
  )
  writeFileSync(join(root, "etc/group"), `root:x:0:\nnode:x:${NODE_UID}:\n`)
  await output("install", "--directory", `--owner=${NODE_UID}`, `--group=${NODE_UID}`, join(root, "home/node"))
  await buildah("config", "--env=PATH=/usr/local/bin:/usr/bin:/bin", container)
  return container
}

/** Builds the Dockerfile as it is, on bases made here. */
export async function buildImage(name: string): Promise<ImageConfig> {
  const [builder, runner] = readFileSync(join(CHECKOUT, "Dockerfile"), "utf8").match(/(?<=^FROM )\S+/gm)
  const base = await makeBase(runner)
  const commit = (as: string): Promise<string> =>
    buildah("commit", "--disable-compression", base, `docker.io/library/${as}`)
  await commit(runner)
  await buildah("copy", base, CERTIFICATES, CERTIFICATES)
  const registry = await output("npm", "config", "get", "registry")
  await buildah(
    "config",
    `--env=npm_config_registry=${registry}`,
    `--env=pnpm_config_registry=${registry}`,
    `--env=NODE_EXTRA_CA_CERTS=${CERTIFICATES}`,
    base,
  )
  await commit(builder)
  await buildah("build", "--isolation=chroot", "--pull-never", "--format=docker", `--tag=${name}`, CHECKOUT)
  return JSON.parse(await buildah("inspect", "--type=image", name)).Docker.config
}

export class Container {
  readonly #id: string

  private constructor(id: string) {
    this.#id = id
  }

  static async from(image: string): Promise<Container> {
    return new Container(await buildah("from", "--pull-never", image))
  }

  /** As Docker makes one: a folder that starts as a copy of the image's. */
  async newVolume(path: string): Promise<string> {
    const folder = scratchFolder("volume")
    await output("cp", "--archive", `${await buildah("mount", this.#id)}${path}/.`, folder)
    return `${folder}:${path}`
  }

  /** Runs `command` inside, as the image's user. It shares the machine's network, so it is kept to loopback. */
  machine(command: string[], env: Record<string, string> = {}, volumes: string[] = []): Machine {
    const settings = Object.entries({ CROSSTALK_HOST: "127.0.0.1", ...env }).map(
      ([name, value]) => `--env=${name}=${value}`,
    )
    const mounts = volumes.map((volume) => `--volume=${volume}`)
    return new Machine([...BUILDAH, "run", "--isolation=chroot", ...settings, ...mounts, this.#id, "--", ...command])
  }

  async remove(): Promise<void> {
    await buildah("rm", this.#id)
  }
}
