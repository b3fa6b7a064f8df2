import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { VERSION } from "@crosstalk/client/version"
import { afterAll, expect, test } from "vitest"
import { Machine, stopAll } from "../support/machine.ts"
import { PackageCopy } from "../support/package-copy.ts"
import { standIn } from "../support/programs.ts"
import { scratchFolder } from "../support/scratch.ts"

afterAll(stopAll)

/** The real Claude Code is in test/hosts. */
async function installedFrom({ command }: PackageCopy) {
  const machine = new Machine(command)
  const bin = scratchFolder("bin")
  standIn(bin, "claude", "true")
  machine.env.PATH = bin
  const { folder } = await machine.json("install", "claude")
  const root = join(machine.home, "claude-plugin")
  const read = (...path: string[]) => JSON.parse(readFileSync(join(root, ...path), "utf8"))
  const current = (): string => read(".claude-plugin", "marketplace.json").plugins[0].source
  const version = (): string => read(current(), ".claude-plugin", "plugin.json").version.split("+")[0]
  const runs = ({ command }: PackageCopy) =>
    Object.assign(new Machine(command), { env: machine.env }).run(["--version"])
  return { machine, bin, root, folder, version, runs }
}

test("commands refresh the plugin once the upgrade is whole, and leave the old build to its sessions", async () => {
  const copy = new PackageCopy()
  const { root, folder, version, runs } = await installedFrom(copy)
  const [hook, aside] = [join(copy.becomes("99.0.0").bundle, "hook.mjs"), join(copy.dist, "aside")]
  renameSync(hook, aside)
  await runs(copy)
  expect(version()).toBe(VERSION)

  renameSync(aside, hook)
  const ran = await Promise.all([runs(copy), runs(copy), runs(copy)])
  expect(ran).toEqual(Array(3).fill({ code: 0, stdout: "99.0.0\n", stderr: "" }))
  expect(version()).toBe("99.0.0")
  expect(readdirSync(root).filter((name) => /^[\da-f]{12}/.test(name))).toHaveLength(2)
  expect(existsSync(join(folder, "server.mjs"))).toBe(true)
})

test("of two packages the newer keeps the plugin, one from 0.1.0 is replaced, and a removed one stays so", async () => {
  const [older, newer] = [new PackageCopy(), new PackageCopy().becomes("0.10.0")]
  const { root, version, runs } = await installedFrom(older)
  await runs(newer)
  await runs(older)
  expect(version()).toBe("0.10.0")

  rmSync(join(root, "installed.json"))
  await runs(older)
  expect(version()).toBe(VERSION)

  rmSync(root, { recursive: true })
  await runs(newer)
  expect(existsSync(root)).toBe(false)
})

test("a command names its own Node in the plugin, once that of the install is gone", async () => {
  const copy = new PackageCopy()
  const { root, runs } = await installedFrom(copy)
  const record = join(root, "installed.json")
  const installed = () => JSON.parse(readFileSync(record, "utf8"))
  writeFileSync(record, JSON.stringify({ ...installed(), node: "/nowhere/node" }))
  await runs(copy)
  expect(installed().node).toBe(process.execPath)
})

test("a session finds an upgrade that went into another folder, by the PATH of the install", async () => {
  const [older, newer] = [new PackageCopy(), new PackageCopy().becomes("99.0.0")]
  const { machine, bin, folder, version } = await installedFrom(older)
  rmSync(older.dist, { recursive: true })
  standIn(bin, "crosstalk", `exec node "${newer.command[1]}" "$@"`)

  const env = { ...machine.env, PATH: "/nowhere" }
  await Object.assign(new Machine([process.execPath, join(folder, "server.mjs")]), { env }).session()
  await expect.poll(version).toBe("99.0.0")
})
