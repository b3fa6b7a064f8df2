import { spawnSync } from "node:child_process"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { launch } from "../../apps/mcp/src/plugin/launch.ts"
import manifest from "../../package.json" with { type: "json" }
import { CHECKOUT } from "../support/machine.ts"
import { standIn } from "../support/programs.ts"
import { scratchFolder } from "../support/scratch.ts"

const OLDEST = `${manifest.engines.node.replace(">=", "")}.0`
const GONE = "/nowhere/node"

/** A `node` that gives this version, and runs a script by printing it. */
function fakeNode(version: string, folder = scratchFolder("my node")): string {
  mkdirSync(folder, { recursive: true })
  standIn(folder, "node", `[ "$1" = --version ] && echo v${version} || echo ran on ${version}`)
  return folder
}

function launched(node: string, env: Record<string, string> = {}, cwd?: string): string {
  const HOME = scratchFolder("my home")
  const script = join(HOME, "script.cjs")
  writeFileSync(script, `console.log(process.ppid, process.argv[2], require("fs").readFileSync(0, "utf8"))`)
  const { command, args } = launch(join(CHECKOUT, "dist", "plugin"), node, script, "$two words")
  return spawnSync(command, args, { env: { HOME, ...env }, cwd, input: "input", encoding: "utf8" }).stdout.trim()
}

const AS_OUR_CHILD = `${process.pid} $two words input`

test.each([OLDEST, "20.20.2", "22.0.0", "30.1.0"])("the Node of the install is used while it is %s", (version) => {
  expect(launched(join(fakeNode(version), "node"), { PATH: fakeNode("24.0.0") })).toBe(`ran on ${version}`)
})

test("once that Node is gone, too old or broken, a new enough one of a version manager is used", () => {
  const NVM_DIR = scratchFolder("my nvm")
  for (const version of ["18.20.0", "20.18.3", "20.2.0", "22.3.0"])
    fakeNode(version, join(NVM_DIR, "versions", "node", `v${version}`, "bin"))
  const broken = scratchFolder("broken")
  standIn(broken, "node", "exit 134")
  for (const node of [GONE, join(fakeNode("8.17.0"), "node"), join(broken, "node")])
    expect(launched(node, { NVM_DIR })).toBe("ran on 22.3.0")
})

test("on the PATH, an old Node and a relative folder are passed over, and a shim does not become the parent", () => {
  const shims = scratchFolder("shims")
  standIn(shims, "node", `"${process.execPath}" "$@"; exit $?`)
  const project = fakeNode("24.0.0")
  expect(launched(GONE, { PATH: `${fakeNode("16.0.0")}:.::${shims}` }, project)).toBe(AS_OUR_CHILD)
})
