/** The installers that run no host. test/hosts proves that the hosts take what they write. */
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, test } from "vitest"
import { Machine } from "../support/machine.ts"
import { standIn } from "../support/programs.ts"
import { scratchFolder } from "../support/scratch.ts"

const GEMINI = ".gemini/settings.json"
const COPILOT = ".copilot/settings.json"
const OPENCODE = ".config/opencode/tui.json"

class Laptop extends Machine {
  constructor(hosts: string[], files: Record<string, string> = {}) {
    super()
    const bin = scratchFolder("bin")
    for (const host of hosts) standIn(bin, host, "exit 1")
    this.env.PATH = bin
    for (const [path, text] of Object.entries(files)) this.write(path, text)
  }

  path(name: string): string {
    return join(this.env.HOME ?? "", name)
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8")
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(this.path(name)), { recursive: true })
    writeFileSync(this.path(name), text)
  }
}

test("with no yes, no experimental setting is turned on, and an uninstall leaves no file behind", async () => {
  const laptop = new Laptop(["opencode", "copilot", "gemini"])
  const { stdout } = await laptop.run(["install"])

  expect(stdout).toContain("installed in OpenCode, Copilot CLI and Gemini CLI")
  expect(stdout.match(/cannot be woken/g)).toHaveLength(2)
  expect([GEMINI, COPILOT].filter((name) => existsSync(laptop.path(name)))).toEqual([])
  await laptop.json("uninstall")
  expect(readdirSync(laptop.path(""), { recursive: true })).toEqual(["crosstalk"])
})

test("an uninstall restores each file byte for byte, and keeps what the user has changed since", async () => {
  const copilot = '\uFEFF{\r\n\t// Mine.\r\n\t"experimental": false,\r\n}'
  const laptop = new Laptop(["opencode", "copilot", "gemini"], {
    "dotfiles/copilot.json": copilot,
    [GEMINI]: '{\n  // Mine.\n  "tools": { "sandbox": false }\n}\n',
    [OPENCODE]: '{ "plugin": ["theirs"] }',
  })
  mkdirSync(laptop.path(".copilot"))
  symlinkSync(laptop.path("dotfiles/copilot.json"), laptop.path(COPILOT))
  await laptop.json("install")
  // A second install keeps the yes of the first.
  await laptop.run(["install", "copilot"])
  expect(laptop.read(COPILOT)).toContain('"experimental": true')
  laptop.write(GEMINI, laptop.read(GEMINI).replace('"inject"', '"notify"'))
  laptop.write(OPENCODE, laptop.read(OPENCODE).replace('"theirs"', '"theirs", "another"'))
  await laptop.json("uninstall")

  expect(laptop.read(COPILOT)).toBe(copilot)
  expect(lstatSync(laptop.path(COPILOT)).isSymbolicLink()).toBe(true)
  expect(JSON.parse(laptop.read(GEMINI).replace("// Mine.", ""))).toEqual({
    tools: { sandbox: false, shell: { backgroundCompletionBehavior: "notify" } },
  })
  expect(laptop.read(GEMINI)).toContain("// Mine.")
  expect(JSON.parse(laptop.read(OPENCODE))).toEqual({ plugin: ["theirs", "another"] })
})

test("settings that cannot be parsed are left alone, and the other hosts are installed all the same", async () => {
  const laptop = new Laptop(["opencode", "gemini"], { [OPENCODE]: '{ "theme": ' })
  const { code, stdout, stderr } = await laptop.run(["install"])

  expect(code).toBe(1)
  expect(stderr).toContain("tui.json is not valid JSON")
  expect(stdout).toContain("installed in Gemini CLI;")
  expect(readdirSync(dirname(laptop.path(OPENCODE)))).toEqual(["tui.json"])
  expect(existsSync(join(laptop.home, "opencode-plugin"))).toBe(false)
})
