import { execFile } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { pathToFileURL } from "node:url"
import { promisify } from "node:util"
import { afterAll, expect, inject, test, vi } from "vitest"
import { CHECKOUT, pairedMachines, stopAll } from "./support/machine.ts"
import { git, scratchFolder } from "./support/scratch.ts"

const OF_THE_OUTER_RUN = /^(p?npm_|INIT_CWD$|NODE_(PATH|ENV)$)/i
const FOR_THE_REGISTRY = /^npm_config_(.*registry|.*proxy|userconfig|globalconfig|cafile|\/\/.*)$/i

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

async function npm(cwd: string, ...args: string[]): Promise<string> {
  const outer = Object.entries(inject("npmEnv"))
  const env = Object.fromEntries(outer.filter(([name]) => !OF_THE_OUTER_RUN.test(name) || FOR_THE_REGISTRY.test(name)))
  env.PATH = env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter)
  const quick = ["--prefer-offline", "--no-audit", "--no-fund"]
  return (await promisify(execFile)("npm", [...args, ...quick], { cwd, env })).stdout.trim()
}

async function pack(cwd: string, ...args: string[]): Promise<string> {
  return join(cwd, (await npm(cwd, "pack", ...args)).split("\n").at(-1) ?? "")
}

/** With an empty cache, as on a colleague's machine: npx has to fetch pnpm from inside a global install. */
async function install(...args: string[]): Promise<{ bin: string; folder: string }> {
  const prefix = scratchFolder("prefix")
  await npm(prefix, "install", "--global", "--prefix", prefix, "--cache", scratchFolder("cache"), ...args)
  return { bin: join(prefix, "bin", "crosstalk"), folder: join(prefix, "lib", "node_modules", "crosstalk-sessions") }
}

async function whatMarieReads(bin: string): Promise<string[]> {
  const { paul, marie } = await pairedMachines({}, [bin])
  await paul.json("send", "marie", "the migration landed")
  return marie.readTexts()
}

test("the tarball from a fresh clone installs, carries mail, and can be packed again", async () => {
  const tarball = await pack(freshClone())
  const { bin, folder } = await install(tarball)

  expect(await whatMarieReads(bin)).toEqual(["the migration landed"])
  const plugin = ["server.mjs", "hook.mjs", "skills/messaging/SKILL.md"]
  expect(plugin.filter((file) => !existsSync(join(folder, "dist", "plugin", file)))).toEqual([])

  const again = await pack(scratchFolder("again"), folder)
  expect(readFileSync(again).equals(readFileSync(tarball))).toBe(true)
})

test("a git URL installs and carries mail", async () => {
  const { bin } = await install("--install-links", `git+${pathToFileURL(freshClone())}`)

  expect(await whatMarieReads(bin)).toEqual(["the migration landed"])
})
