import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { isRunning } from "@crosstalk/client/platform"
import { expect, onTestFinished, test } from "vitest"
import { type Claude, claudeCommand, IN_AN_EDITOR, runHeadless, startEmbedded } from "./support/claude.ts"
import { startModel } from "./support/model.ts"
import { Desk, openOffice, PEERS, readsOnNotice } from "./support/office.ts"
import { startPuppet } from "./support/puppet.ts"
import { claudeBin } from "./support/release.ts"

const AFTER_ESC_MS = 90_000
const patient = { timeout: 2 * AFTER_ESC_MS }

const { paul, invited } = openOffice()

function hasWaiter({ home }: Desk, { pid }: Claude): boolean {
  const file = join(home, "run", String(pid), "waiter")
  return existsSync(file) && isRunning(Number(readFileSync(file, "utf8")))
}

test("an fyi lands after Esc, even where `claude` is not on the PATH", patient, async () => {
  const ana = await invited("Ana")
  const { claude, model } = await ana.openClaude({ env: { PATH: ana.env.PATH?.replace(`${claudeBin}:`, "") ?? "" } })
  await claude.prompt("prepare the release")
  await model.hears()
  await paul.sees(ana, "busy")
  await paul.tell(ana, "lunch is here")
  await expect.poll(() => hasWaiter(ana, claude)).toBe(true)

  claude.press("Escape")
  expect(await readsOnNotice(model, AFTER_ESC_MS)).toContain("lunch is here")
})

test("the bell brings an fyi after Esc has ended a woken turn, even under `disableAgentView`", patient, async () => {
  const ben = await invited("Ben")
  ben.configures({ disableAgentView: true })
  await expect(claudeCommand(ben, "agents", "--json")).rejects.toThrow("disableAgentView")
  const { claude, model } = await ben.openClaude()
  await expect.poll(() => hasWaiter(ben, claude)).toBe(true)
  await paul.tell(ben, "lunch is here")
  await readsOnNotice(model)

  claude.press("Escape")
  await claude.sees("Interrupted")
  expect(hasWaiter(ben, claude)).toBe(false)
  await paul.tell(ben, "it is getting cold")
  expect(await readsOnNotice(model, AFTER_ESC_MS)).toContain("it is getting cold")
})

test("after /clear there is one session, its state is right, and it still wakes", async () => {
  const chloe = await invited("Chloe")
  const { claude, model } = await chloe.openClaude()
  await claude.prompt("hello")
  await model.hears()
  model.says("Good morning.")
  await claude.sees("Good morning.")

  await claude.prompt("/clear")
  await expect.poll(claude.screen).not.toContain("Good morning.")
  await paul.sees(chloe, "idle")
  await paul.tell(chloe, "lunch is here")
  expect(await readsOnNotice(model)).toContain("lunch is here")
  expect(JSON.stringify(model.turns.at(-1))).not.toContain("Good morning.")
  await paul.sees(chloe, "busy")
  model.says("Lunch, says Paul.")
  await paul.sees(chloe, "idle")
})

test("a session opened before joining says what to do, and wakes after a join with no restart", async () => {
  const dan = new Desk()
  await dan.json("install", "claude")
  const { claude, model } = await dan.openClaude()
  await claude.prompt("who is online?")
  await model.hears()
  model.calls(PEERS)
  expect(await model.hears()).toContain("crosstalk join")
  model.says("You have not joined yet.")
  await claude.sees("You have not joined yet.")
  expect(claude.screen()).not.toMatch(/error/i)

  await dan.joinWithPlugin(await paul.invite(), "Dan")
  await paul.tell(dan, "welcome")
  expect(await readsOnNotice(model)).toContain("welcome")
})

test("a session in an editor wakes, and wakes again", async () => {
  const eve = await invited("Eve")
  const model = await startPuppet()
  const close = startEmbedded(eve, { model })
  onTestFinished(async () => void (await close()))

  for (const text of ["lunch is here", "it is getting cold"]) {
    await paul.sees(eve, "idle")
    await paul.tell(eve, text)
    expect(await readsOnNotice(model)).toContain(text)
    model.says("Noted.")
  }
})

test.for([
  { starter: "a shell", name: "Finn", env: {} },
  { starter: "a session in an editor", name: "Gus", env: IN_AN_EDITOR },
  { starter: "an SDK session", name: "Hana", env: { CLAUDE_CODE_ENTRYPOINT: "sdk-ts" } },
])("`claude -p` started by $starter has the tools, and ends", async ({ name, env }) => {
  const desk = await invited(name)
  const model = await startModel(({ text }) =>
    text.includes("who is online?") ? { tool: PEERS, input: {} } : { text },
  )
  onTestFinished(model.close)
  expect(await runHeadless(desk, "who is online?", { model, env })).toContain("paul (Paul)")
})
