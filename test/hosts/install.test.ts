import { existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { VERSION } from "@crosstalk/client/version"
import { expect, test } from "vitest"
import { PackageCopy } from "../support/package-copy.ts"
import { scratchFolder } from "../support/scratch.ts"
import { claudeCommand } from "./support/claude.ts"
import { Desk, PEERS } from "./support/office.ts"

const settingsFile = ({ env }: Desk) => join(env.CLAUDE_CONFIG_DIR ?? "", "settings.json")
const settingsOf = (desk: Desk) => JSON.parse(readFileSync(settingsFile(desk), "utf8"))
const install = async (desk: Desk) => (await desk.json<{ folder: string }>("install", "claude")).folder
const uninstall = (desk: Desk) => desk.json("uninstall", "claude")

async function listed(desk: Desk): Promise<object[]> {
  const plugins: { id: string }[] = JSON.parse(await claudeCommand(desk, "plugin", "list", "--json"))
  return plugins.filter(({ id }) => id.startsWith("crosstalk"))
}

test("the plugin and its marketplace pass strict validation", async () => {
  const desk = new Desk()
  const folder = await install(desk)
  for (const path of [folder, dirname(folder)])
    expect(await claudeCommand(desk, "plugin", "validate", "--strict", path)).toContain("Validation passed")
})

test.for([
  { what: "no plugins", own: { model: "opus", permissions: { allow: ["Bash(ls)"] }, env: {}, fromTheFuture: [1] } },
  { what: "an empty section", own: { enabledPlugins: {} } },
  { what: "another plugin", own: { enabledPlugins: { "linter@acme": false } } },
  { what: "nothing", own: {} },
])("installing twice and uninstalling twice leaves settings with $what as they were", async ({ own }) => {
  const desk = new Desk()
  writeFileSync(settingsFile(desk), JSON.stringify(own))

  const folder = await install(desk)
  expect(await install(desk)).toBe(folder)
  expect(await listed(desk)).toMatchObject([{ enabled: true }])

  await uninstall(desk)
  await uninstall(desk)
  expect(await listed(desk)).toEqual([])
  expect(settingsOf(desk)).toEqual(own)
  expect(existsSync(dirname(folder))).toBe(false)
})

test("someone who had no settings file is left with none", async () => {
  const desk = new Desk()
  await install(desk)
  await uninstall(desk)
  expect(existsSync(settingsFile(desk))).toBe(false)
})

test("settings that are a private, linked file stay so, and keep what was changed meanwhile", async () => {
  const desk = new Desk()
  const dotfile = join(scratchFolder("dotfiles"), "claude.json")
  writeFileSync(dotfile, "{}", { mode: 0o600 })
  symlinkSync(dotfile, settingsFile(desk))
  await install(desk)
  writeFileSync(dotfile, JSON.stringify({ ...settingsOf(desk), model: "opus" }))

  await uninstall(desk)
  expect(settingsOf(desk)).toEqual({ model: "opus" })
  expect(lstatSync(settingsFile(desk)).isSymbolicLink()).toBe(true)
  expect(statSync(dotfile).mode & 0o777).toBe(0o600)
})

test("uninstalling from one Claude Code configuration leaves another working", async () => {
  const [work, personal] = [new Desk(), new Desk()]
  personal.env.CROSSTALK_HOME = work.home
  await install(work)
  const folder = await install(personal)

  await uninstall(work)
  expect(await claudeCommand(personal, "mcp", "list")).toMatch(/plugin:crosstalk:crosstalk.*Connected/)
  await uninstall(personal)
  expect(existsSync(folder)).toBe(false)
})

test("an upgrade reaches new sessions with no command, and does not disturb an open one", async () => {
  const copy = new PackageCopy()
  const desk = new Desk(copy.command)
  await install(desk)
  copy.becomes("99.0.0")

  const older = await desk.openClaude()
  await expect.poll(() => listed(desk)).toMatchObject([{ folderVersion: expect.stringContaining("99.0.0+") }])

  const newer = await desk.openClaude()
  await newer.claude.prompt("how do I write to Paul?")
  await newer.model.hears()
  newer.model.calls("Skill", { skill: "crosstalk:messaging" })
  expect(await newer.model.hears()).toContain("New in 99.0.0.")

  await older.claude.prompt("who is online?")
  await older.model.hears()
  older.model.calls(PEERS)
  expect(await older.model.hears()).toContain("crosstalk join")
  await older.claude.sees(`Version 99.0.0 is installed. This session runs ${VERSION} until you restart it.`)
  expect(newer.claude.screen()).not.toContain("until you restart it")
})
