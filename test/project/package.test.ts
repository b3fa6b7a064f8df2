import { execFile, spawn } from "node:child_process"
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs"
import { basename, delimiter, join } from "node:path"
import { pathToFileURL } from "node:url"
import { promisify } from "node:util"
import { afterAll, expect, onTestFinished, test, vi } from "vitest"
import { CHECKOUT, Machine, pairedMachines, stopAll } from "../support/machine.ts"
import { installerEnv } from "../support/npm.ts"
import { git, scratchFolder } from "../support/scratch.ts"

const FOR_NPM = /^(p?npm_.*|(https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/i

vi.setConfig({ testTimeout: 240_000 })
afterAll(stopAll)

/** The files that a commit would hold now, in a repository of their own. Other tests are using the checkout's dist/. */
function freshClone(): string {
  const folder = scratchFolder("fresh clone")
  git(folder, "init")
  git(folder, "--work-tree", CHECKOUT, "add", "--all")
  git(folder, "commit", "--message", "Copy the checkout")
  git(folder, "reset", "--hard")
  return folder
}

function npmEnv(): NodeJS.ProcessEnv {
  return { ...installerEnv(), npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_fund: "false" }
}

async function npm(cwd: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)("npm", args, { cwd, env: npmEnv() })).stdout.trim()
}

/** A person at a shell, with a global npm folder of their own. Only npm's own lines get the machine's settings. */
class Reader extends Machine {
  readonly prefix = scratchFolder("prefix")

  constructor(cwd?: string) {
    super(["/bin/sh", "-c"], cwd)
    this.env.PATH = [join(this.prefix, "bin"), this.env.PATH].join(delimiter)
  }

  async types(line: string): Promise<string> {
    const env = /^npm (install|pack)/.test(line) ? this.npmSettings : {}
    const { code, stdout, stderr } = await this.run([line], { env })
    expect(code, `${line}\n${stderr}`).toBe(0)
    return stdout
  }

  get npmSettings(): Record<string, string> {
    const outer = npmEnv()
    const { HOME = "" } = outer
    return {
      // The home stays a scratch one, so the registry's settings and the caches are named.
      npm_config_userconfig: join(HOME, ".npmrc"),
      npm_config_cache: join(HOME, ".npm"),
      XDG_DATA_HOME: outer.XDG_DATA_HOME ?? join(HOME, ".local", "share"),
      ...Object.fromEntries(Object.entries(outer).filter(([name]) => FOR_NPM.test(name))),
      npm_config_prefix: this.prefix,
    }
  }
}

function firstScreen(): string[][] {
  const [screen = ""] = readFileSync(join(CHECKOUT, "README.md"), "utf8").split(/^## /m)
  return [...screen.matchAll(/^```sh\n(.*?)\n```/gms)].map(([, block = ""]) => block.split("\n"))
}

async function pack(cwd: string, ...args: string[]): Promise<string> {
  return join(cwd, (await npm(cwd, "pack", ...args)).split("\n").at(-1) ?? "")
}

/** With an empty cache, as on a colleague's machine: npx has to fetch pnpm from inside a global install. */
async function install(...args: string[]): Promise<string> {
  const prefix = scratchFolder("prefix")
  await npm(prefix, "install", "--global", "--prefix", prefix, "--cache", scratchFolder("cache"), ...args)
  return join(prefix, "bin", "crosstalk")
}

async function whatMarieReads(bin: string): Promise<string[]> {
  const { paul, marie } = await pairedMachines({}, [bin])
  await paul.json("send", "marie", "the migration landed")
  return marie.readTexts()
}

function expectNotices(dist: string): void {
  const [all = "", plugin = ""] = [dist, join(dist, "plugin")].map((folder) =>
    readFileSync(join(folder, "THIRD-PARTY-NOTICES.txt"), "utf8"),
  )
  const vendored = readdirSync(join(dist, "node_modules"), { recursive: true, encoding: "utf8" }).flatMap(
    (path) => /^((?:@[^/]+\/)?[^@/]+)\/package\.json$/.exec(path)?.[1] ?? [],
  )
  expect(vendored).toContain("@electric-sql/pglite")
  const inPlugin = ["@modelcontextprotocol/server", "jose", "zod"]
  for (const name of [...inPlugin, "fastify", "preact", ...vendored]) expect(all).toContain(`=\n${name} `)
  for (const name of inPlugin) expect(plugin).toContain(`=\n${name} `)
  expect(plugin).toContain(readFileSync(join(CHECKOUT, "packages/client/node_modules/jose/LICENSE.md"), "utf8").trim())
  expect(plugin).not.toContain("=\nfastify ")
}

test("the README's first screen leads from a fresh clone to a first message, and its tarball can be packed again", async () => {
  const [[start = ""] = [], yours = [], theirs = []] = firstScreen()
  const paul = new Reader(freshClone())
  const marie = new Reader()

  // In a group of its own, since npm does not pass a signal on to the relay.
  const env = { ...paul.env, ...paul.npmSettings, CROSSTALK_PORT: "0" }
  const relay = spawn("/bin/sh", ["-c", start], { cwd: paul.cwd, env, detached: true })
  onTestFinished(() => void process.kill(-(relay.pid as number), "SIGKILL"))
  let printed = ""
  for (const stream of [relay.stdout, relay.stderr]) {
    stream.on("data", (chunk) => {
      printed += chunk
    })
  }
  await expect.poll(() => printed, { timeout: 180_000 }).toMatch(/ join ".+"\n/)
  // With no terminal to ask on, a join takes its answers as flags.
  await paul.types(`${/^ +(.+ join ".+")$/m.exec(printed)?.[1]} --name Paul --no-install`)
  let shown = ""
  for (const line of yours) shown += await paul.types(line)

  const tarball = join(paul.cwd, shown.trim().split("\n").at(-1) ?? "")
  copyFileSync(tarball, join(marie.cwd, basename(tarball)))
  const link = /crosstalk join "(.+)"/.exec(shown)?.[1]
  for (const line of theirs) await marie.types(line.replace('"LINK"', `"${link}" --name Marie --yes --no-install`))
  await paul.types('crosstalk send marie "the migration landed"')
  expect(await marie.types("crosstalk read")).toContain("the migration landed")

  const folder = join(marie.prefix, "lib", "node_modules", "crosstalk-sessions")
  const plugin = ["server.mjs", "hook.mjs", "skills/messaging/SKILL.md"]
  expect(plugin.filter((file) => !existsSync(join(folder, "dist", "plugin", file)))).toEqual([])

  expectNotices(join(folder, "dist"))

  const again = await pack(scratchFolder("again"), folder)
  expect(readFileSync(again).equals(readFileSync(tarball))).toBe(true)
})

test("a git URL installs and carries mail", async () => {
  const bin = await install("--install-links", `git+${pathToFileURL(freshClone())}`)

  expect(await whatMarieReads(bin)).toEqual(["the migration landed"])
})
