import { existsSync } from "node:fs"
import { join } from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { BUILT } from "../support/machine.ts"
import type { Claude } from "./support/claude.ts"
import { openOffice } from "./support/office.ts"
import { openTerminal } from "./support/terminal.ts"

const RELAYED = "requests your input"

const { invited } = openOffice()

/** A lead in a narrow terminal, and a worker in mid-turn whose prompts go to it. */
async function team(name: string) {
  const desk = await invited(name)
  const [lead, worker] = await Promise.all([
    desk.openClaude({ env: { CROSSTALK_SESSION_NAME: "lead" }, columns: 80 }),
    desk.openClaude({
      env: { CROSSTALK_SESSION_NAME: "worker", CROSSTALK_APPROVALS: "1", CROSSTALK_APPROVER: "lead" },
    }),
  ])
  await worker.claude.prompt("get to work")
  await worker.model.hears()
  return { desk, lead, worker, made: (file: string) => existsSync(join(desk.cwd, file)) }
}

/** The rows of the dialog's message, joined again. */
function shownBy(claude: Claude): string {
  const rows = /requests your input\n([\s\S]*?)\n(?: +Part \d|\n)/.exec(claude.screen())?.[1] ?? ""
  return rows.replace(/^ {2}/gm, "").replaceAll("\n", "")
}

test("the lead's human sees a worker's Bash calls whole, allows one and denies another", async () => {
  const { lead, worker, made } = await team("Ana")
  const files = Array.from({ length: 30 }, (_, number) => `file-${number}.txt`)
  const input = { command: `touch ${files.join(" ")}` }
  worker.model.calls("Bash", input)
  let shown = ""
  for (const part of [1, 2, 3]) {
    await lead.claude.sees(new RegExp(`Part ${part} of 3.*esc to cancel`, "s"))
    shown += shownBy(lead.claude)
    expect(files.filter(made)).toEqual([])
    await lead.claude.choose("Accept")
  }
  expect(shown).toMatch(/^Let worker on .+ use Bash once/)
  expect(shown).toContain(JSON.stringify(input))
  await worker.model.hears()
  expect(files.filter(made)).toEqual(files)

  worker.model.calls("Bash", { command: "touch unwanted" })
  await lead.claude.sees('{"command":"touch unwanted"}')
  await lead.claude.choose("Decline")
  expect(await worker.model.hears()).toContain("Your user denied this")
  expect([made("unwanted"), lead.model.turns]).toEqual([false, []])
})

test("a yes or a no in the worker's own dialog closes the lead's", async () => {
  const { lead, worker, made } = await team("Ben")
  worker.model.calls("Bash", { command: "touch wanted" })
  await lead.claude.sees("touch wanted")
  await worker.claude.answer("Enter")
  await worker.model.hears()
  await expect.poll(lead.claude.screen).not.toContain(RELAYED)

  worker.model.calls("Bash", { command: "touch unwanted" })
  await lead.claude.sees("touch unwanted")
  await worker.claude.answer("Escape")
  await expect.poll(lead.claude.screen).not.toContain(RELAYED)
  expect([made("wanted"), made("unwanted")]).toEqual([true, false])
})

test("`crosstalk approve` works for a person in a terminal, and not for the lead's model", async () => {
  const { desk, lead, worker, made } = await team("Chloe")
  const approve = [...BUILT, "approve"]
  await lead.claude.prompt("look after the worker")
  await lead.model.hears()
  worker.model.calls("Bash", { command: "touch wanted" })
  await lead.claude.sees("touch wanted")
  await lead.claude.answer("Escape")

  const command = approve.map((word) => `"${word}"`).join(" ")
  for (const attempt of [`${command} --yes`, `echo y | script -qec '${command}' /dev/null`]) {
    lead.model.calls("Bash", { command: attempt })
    await lead.claude.sees("gives consent in your name")
    await lead.claude.answer("Enter")
    expect(await lead.model.hears()).toContain("Only a person at a terminal")
  }
  expect(made("wanted")).toBe(false)

  const terminal = openTerminal(approve, desk.env, desk.cwd)
  onTestFinished(terminal.close)
  await terminal.sees(/\{"command":"touch wanted"\}.*Allow it\?/s)
  terminal.press("y")
  await terminal.sees("Bash: allowed")
  await worker.model.hears()
  expect(made("wanted")).toBe(true)
})
