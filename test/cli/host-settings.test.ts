/** What `install` and `uninstall` do to a user's files. The hosts' programs take no part in that, so theirs do nothing. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, test } from "vitest"
import { Machine } from "../support/machine.ts"
import { standIn } from "../support/programs.ts"
import { scratchFolder } from "../support/scratch.ts"

function machineWith(host: string, path: string, text: string): { machine: Machine; file: string } {
  const machine = new Machine()
  const bin = scratchFolder("bin")
  standIn(bin, host, "")
  machine.env.PATH = `${bin}:${machine.env.PATH}`
  const file = join(machine.env.HOME ?? "", path)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
  return { machine, file }
}

const read = (file: string): string => readFileSync(file, "utf8")

test("a list that was edited since the install keeps its comments, its BOM and its line ends", async () => {
  const own = '\uFEFF{\r\n  "plugin": [\r\n    // "slow",\r\n    "vim"\r\n  ],\r\n  "theme": "nord"\r\n}\r\n'
  const { machine, file } = machineWith("opencode", ".config/opencode/tui.jsonc", own)
  await machine.json("install", "opencode")
  writeFileSync(file, read(file).replace("nord", "ayu"))
  await machine.json("uninstall", "opencode")
  expect(read(file)).toBe(own.replace("nord", "ayu"))
})

test("a user's own list of Copilot's tools holds, and a comment after our entry outlasts it", async () => {
  const { machine, file } = machineWith("copilot", ".copilot/mcp-config.json", "{}")
  await machine.json("install", "copilot")
  const withTheirs = read(file).replace(/\n {4}\}/, '$&,\n    // Ask Li.\n    "docs": {}')
  writeFileSync(file, withTheirs)
  await machine.json("uninstall", "copilot")
  expect(read(file)).toBe('{\n  "mcpServers": {\n    // Ask Li.\n    "docs": {}\n  }\n}')

  const tools = ["crosstalk_read"]
  writeFileSync(file, JSON.stringify({ mcpServers: { crosstalk: { command: "crosstalk", args: ["mcp"], tools } } }))
  await machine.json("install", "copilot")
  expect(JSON.parse(read(file)).mcpServers.crosstalk).toMatchObject({ command: "/bin/sh", tools })
})

test("a file of the user's is not replaced by ours of the same name, but one that a deleted home left is", async () => {
  const rule = '[[rule]]\nmcpName = "crosstalk"\ntoolName = "crosstalk_send"\ndecision = "deny"\npriority = 100\n'
  const { machine, file } = machineWith("gemini", ".gemini/policies/crosstalk.toml", rule)
  await expect(machine.json("install", "gemini")).rejects.toThrow(`${file} is not crosstalk's`)
  expect(read(file)).toBe(rule)

  writeFileSync(file, 'commandPrefix = "/gone/gemini-plugin/crosstalk-wait"\n')
  await machine.json("install", "gemini")
  expect(read(file)).toContain(machine.home)
})

test("uninstalling from one configuration leaves the files that another uses", async () => {
  const { machine, file } = machineWith("opencode", ".config/opencode/tui.json", "{}")
  await machine.json("install", "opencode")
  machine.env.XDG_CONFIG_HOME = scratchFolder("work")
  await machine.json("install", "opencode")
  await machine.json("uninstall", "opencode")
  expect(existsSync(JSON.parse(read(file)).plugin[0])).toBe(true)
})

test("a table about our plugin leaves Codex's settings whole, however it is laid out", async () => {
  const before = '[marketplaces.crosstalk]\nsource = "x"\n'
  const ours = `\n[plugins."crosstalk@crosstalk".mcp_servers.crosstalk]\ndisabled_tools = [\n  "crosstalk_send",\n]\n\n# For now.\nenabled = false\n`
  const after = '\n# Mine.\n[tui]\ntheme = "nord"\n'
  const { machine, file } = machineWith("codex", ".codex/config.toml", before + ours + after)
  await machine.json("install", "codex")
  await machine.json("uninstall", "codex")
  expect(read(file)).toBe(before + after)
})
