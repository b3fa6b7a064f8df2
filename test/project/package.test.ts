import { execFile, spawn } from "node:child_process"
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { pathToFileURL } from "node:url"
import { promisify } from "node:util"
import { hashOf } from "@crosstalk/protocol"
import { afterAll, expect, onTestFinished, test, vi } from "vitest"
import { archiveOf } from "../../apps/relay/src/package/archive.ts"
import { CHECKOUT, Machine, pairedMachines, stopAll } from "../support/machine.ts"
import { installerEnv } from "../support/npm.ts"
import { freePort } from "../support/ports.ts"
import { readyDatabase } from "../support/relay.ts"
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

/** However it was built and installed, it would serve the same bytes as this checkout, and can vouch for them. */
async function expectSameBuild(root: string): Promise<void> {
  const [theirs, ours] = await Promise.all(
    [root, CHECKOUT].map((folder) => archiveOf(join(folder, "dist")).then(hashOf)),
  )
  expect(theirs).toBe(ours)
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

/** The shell lines of a recipe in docs/guides/ci.md. */
function recipe(index: number): string {
  const blocks = readFileSync(join(CHECKOUT, "docs", "guides", "ci.md"), "utf8").matchAll(/ \|\n(.*?)```/gs)
  return [...blocks][index]?.[1] ?? ""
}

/** Marie pushes a branch and works on it. Its build breaks in a detached checkout, on a machine with no home. */
async function expectCiToReach(paul: Reader, marie: Reader): Promise<void> {
  const job = new Reader()
  for (const { cwd } of [marie, job]) {
    git(cwd, "init", "--initial-branch", "fix")
    git(cwd, "remote", "add", "origin", "https://example.com/acme/api.git")
  }
  git(marie.cwd, "config", "user.email", "marie@example.com")
  git(job.cwd, "commit", "--allow-empty", "--message", "Fix", "--author", "Marie <marie@example.com>")
  git(job.cwd, "checkout", "--detach")
  writeFileSync(join(job.cwd, ".gitignore"), "*.log")
  writeFileSync(join(job.cwd, "build.log"), "1 test failed\n")
  await paul.types("crosstalk room create core --team && crosstalk room invite core marie")
  await marie.types("crosstalk room accept core --yes")
  const { token, install } = JSON.parse(await paul.types("crosstalk bot create ci --room core --json"))

  Object.assign(job.env, { CROSSTALK_TOKEN: token, CROSSTALK_INSTALL: install, npm_config_prefix: job.prefix })
  await job.types(recipe(0))
  const gitLab = { CI_JOB_STATUS: "failed", CI_COMMIT_BRANCH: "next" }
  Object.assign(job.env, gitLab, { CROSSTALK_INSTALL: "" })
  await job.types(recipe(1))
  expect((await job.run(["crosstalk read"])).stderr).toContain("all that a bot can do")
  expect(existsSync(job.home)).toBe(false)
  expect(JSON.parse(await marie.types("crosstalk read --json")).slice(-2)).toMatchObject(
    ["fix", "next"].map((branch) => ({
      from: "ci[bot]",
      origin: { repo: "example.com/acme/api", branch },
      slices: [{ label: "end.log" }],
    })),
  )
}

/** A mistake, a second admin, a lost laptop, a second team and a leaver. */
async function expectMishapsToMend(paul: Reader, marie: Reader): Promise<void> {
  const json = async (person: Reader, line: string) => JSON.parse(await person.types(`crosstalk ${line} --json`))
  const { id: mistake } = await json(paul, 'send marie "wrong window"')
  expect(await paul.types(`crosstalk unsend ${mistake}`)).toContain("deleted for marie")
  await paul.types("crosstalk room promote core marie --yes")

  const { phrase } = await json(marie, "recovery --yes")
  const relay = new URL((await json(paul, "invite")).link).origin
  const spare = new Reader(marie.cwd)
  spare.env.PATH = marie.env.PATH
  await spare.types(`echo '${phrase}' | crosstalk recover --relay ${relay} --name spare --yes`)
  expect(await json(spare, "read")).toEqual([])
  await spare.types("crosstalk invite --room core")

  const second = await new Machine([join(paul.prefix, "bin", "crosstalk")]).relay(readyDatabase())
  await spare.types(`crosstalk join "${second.link}" --as beta --name Marie --yes --no-install`)
  expect(await json(spare, "use beta")).toMatchObject({ account: "beta", relay: second.url })

  marie.cwd = scratchFolder("desk")
  const { id: lastDay } = await json(marie, 'handoff paul "my last day"')
  await paul.types("crosstalk admin remove marie --yes")
  expect(await paul.types("crosstalk read --open")).toMatch(new RegExp(`id=${lastDay}.*state=open.*sender has left`))
  await paul.types(`crosstalk answer ${lastDay} --outcome accept --yes`)
}

test("the README's first screen leads from a fresh clone to a colleague's first message, and on through a team's life", async () => {
  const [[start = ""] = [], yours = []] = firstScreen()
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

  // Marie has no registry, and cannot write to npm's global folder.
  const local = join(marie.env.HOME as string, ".local")
  writeFileSync(join(marie.prefix, "lib"), "")
  Object.assign(marie.env, {
    npm_config_prefix: marie.prefix,
    npm_config_registry: `http://127.0.0.1:${await freePort()}`,
  })
  const command = /^ +(bin=.+ crosstalk join ".+")$/m.exec(shown)?.[1]
  await marie.types(`${command} --name Marie --yes --no-install && crosstalk send paul "I have joined"`)
  expect(await paul.types("crosstalk read")).toContain("I have joined")
  marie.env.PATH = [join(local, "bin"), marie.env.PATH].join(delimiter)
  await expectCiToReach(paul, marie)
  await expectMishapsToMend(paul, marie)

  const folder = join(local, "lib", "node_modules", "crosstalk-sessions")
  const plugin = ["server.mjs", "hook.mjs", "skills/messaging/SKILL.md"]
  expect(plugin.filter((file) => !existsSync(join(folder, "dist", "plugin", file)))).toEqual([])

  expectNotices(join(folder, "dist"))

  await expectSameBuild(folder)
})

test("a git URL installs and carries mail", async () => {
  const bin = await install("--install-links", `git+${pathToFileURL(freshClone())}`)

  expect(await whatMarieReads(bin)).toEqual(["the migration landed"])
  await expectSameBuild(join(bin, "..", "..", "lib", "node_modules", "crosstalk-sessions"))
})
