import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { type Machine, prepareClaude, runHeadless, startClaude } from "./support/claude.ts"
import { type Model, type Script, startModel } from "./support/model.ts"

function scratchMachine(): Machine {
  const home = mkdtempSync(join(tmpdir(), "harness-"))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  const cwd = join(home, "project")
  mkdirSync(cwd)
  return { env: prepareClaude({ HOME: home, TMPDIR: home, PATH: process.env.PATH ?? "" }, cwd), cwd }
}

async function scripted(script: Script): Promise<Model> {
  const model = await startModel(script)
  onTestFinished(model.close)
  return model
}

const leaveAMark: Script = ({ text }) =>
  text.includes("leave a mark")
    ? { tool: "Bash", input: { command: "touch mark && echo marked" } }
    : { text: text.includes("marked") ? "The mark is there." : "That did not work." }

test("in the terminal, a tool runs once the human approves it", async () => {
  const machine = scratchMachine()
  const claude = await startClaude(machine, { model: await scripted(leaveAMark) })
  onTestFinished(claude.close)

  await claude.prompt("leave a mark")
  await claude.sees("Do you want to proceed?")
  expect(existsSync(join(machine.cwd, "mark"))).toBe(false)
  await claude.answer("Enter")
  await claude.sees("The mark is there.")
  expect(existsSync(join(machine.cwd, "mark"))).toBe(true)
})

test("a headless run uses the tools that it is allowed", async () => {
  const options = { model: await scripted(leaveAMark), allowedTools: ["Bash"] }
  expect(await runHeadless(scratchMachine(), "leave a mark", options)).toBe("The mark is there.")
})
