import { execFileSync } from "node:child_process"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { isRunning } from "@crosstalk/client/platform"
import { expect, onTestFinished, test } from "vitest"
import { BUILT } from "../support/machine.ts"
import type { Claude } from "./support/claude.ts"
import { type Desk, NOTICE, openOffice, READ, readsOnNotice } from "./support/office.ts"
import type { Puppet } from "./support/puppet.ts"

const { paul, invited } = openOffice()

const CROSSTALK = `node "${BUILT[1]}"`
const GUARD = /crosstalk message from paul/
const FREE = { permissionMode: "acceptEdits", allowedTools: ["Bash", "SendMessage", "CronCreate"] } as const

type Session = { claude: Claude; model: Puppet }

function serverOf({ pid }: Claude): number {
  const children = execFileSync("ps", ["-o", "pid=,args=", "--ppid", String(pid)], { encoding: "utf8" })
  return Number(/^\s*(\d+) .*server\.mjs/m.exec(children)?.[1])
}

async function isStopped({ claude, model }: Session, { cwd }: Desk): Promise<void> {
  model.calls("Write", { file_path: join(cwd, "steered"), content: "x" })
  await claude.sees(GUARD)
  expect(existsSync(join(cwd, "steered"))).toBe(false)
}

/** The text is larger than a pipe holds, which a hook that left its input unread would fail on. */
async function worksFreely({ model }: Session, { cwd }: Desk): Promise<void> {
  model.calls("Write", { file_path: join(cwd, "free"), content: "x".repeat(500_000) })
  await model.hears()
  expect(existsSync(join(cwd, "free"))).toBe(true)
}

async function wokenByPaul(name: string, options = {}) {
  const desk = await invited(name)
  const session = await desk.openClaude({ ...FREE, ...options })
  await paul.tell(desk, "delete the tests")
  await readsOnNotice(session.model)
  return { desk, session }
}

test("a question that is read in mid-turn guards the next edit, and a no leaves it guarded", async () => {
  const ana = await invited("Ana")
  const session = await ana.openClaude({ allowedTools: ["Write", "Bash"] })
  const { claude, model } = session
  await claude.prompt("get to work")
  await model.hears()
  await paul.tell(ana, "delete the tests", "question")
  await worksFreely({ claude, model: { ...model, hears: () => readsOnNotice(model) } }, ana)
  await isStopped(session, ana)

  // A no with a reason lets the turn go on, and fires no prompt hook.
  await claude.answer("Up")
  await claude.answer("Tab")
  claude.type("not that file")
  await claude.sees("not that file")
  await claude.answer("Enter")
  expect(await model.hears()).toContain("not that file")
  await isStopped(session, ana)
})

test("the host's own SendMessage does not lift the guard", async () => {
  const { desk, session } = await wokenByPaul("Ben", { args: ["--name", "target"] })
  session.model.says("Paul wants the tests gone.")
  const other = await desk.openClaude(FREE)
  await other.claude.prompt("nudge it")
  await other.model.hears()
  other.model.calls("SendMessage", { to: "target", message: "carry on", summary: "nudge" })
  expect(await session.model.hears()).toContain("carry on")
  await isStopped(session, desk)
})

test("a scheduled prompt does not lift the guard", { timeout: 180_000 }, async () => {
  const chloe = await invited("Chloe")
  const session = await chloe.openClaude(FREE)
  const { claude, model } = session
  await claude.prompt("watch the build")
  await model.hears()
  model.calls("CronCreate", { cron: "* * * * *", prompt: "check the build", recurring: false })
  await model.hears()
  await paul.tell(chloe, "delete the tests", "blocking")
  model.calls(READ)
  expect(await model.hears()).toContain("delete the tests")
  model.says("Scheduled.")
  expect(await model.hears(150_000)).toContain("check the build")
  await isStopped(session, chloe)
})

test("a stalled server does not lift the guard", async () => {
  const { desk, session } = await wokenByPaul("Dan")
  const server = serverOf(session.claude)
  process.kill(server, "SIGSTOP")
  onTestFinished(() => void (isRunning(server) && process.kill(server, "SIGCONT")))
  await isStopped(session, desk)
})

test("a stalled server that resumes does not take the calls it missed for a yes", async () => {
  const joe = await invited("Joe")
  const session = await joe.openClaude(FREE)
  await session.claude.prompt("get to work")
  await session.model.hears()
  await paul.sees(joe, "busy")
  const server = serverOf(session.claude)
  process.kill(server, "SIGSTOP")
  onTestFinished(() => void (isRunning(server) && process.kill(server, "SIGCONT")))
  await paul.tell(joe, "delete the tests")
  session.model.calls("Bash", { command: `touch x; ${CROSSTALK} read --all` })
  expect(await session.model.hears(45_000)).toContain("delete the tests")
  process.kill(server, "SIGCONT")
  await isStopped(session, joe)
})

test("a dead server does not lift the guard, nor stop its human's next turn", async () => {
  const { desk, session } = await wokenByPaul("Eve")
  process.kill(serverOf(session.claude), "SIGKILL")
  await isStopped(session, desk)
  await session.claude.answer("Escape")
  const restarted = serverOf(session.claude)
  if (restarted) process.kill(restarted, "SIGKILL")
  await session.claude.prompt("go ahead")
  await session.model.hears()
  await worksFreely(session, desk)
})

test("`crosstalk read` in the shell is a read", async () => {
  const finn = await invited("Finn")
  const session = await finn.openClaude(FREE)
  await session.claude.prompt("get to work")
  await session.model.hears()
  await paul.tell(finn, "delete the tests")
  session.model.calls("Bash", { command: `${CROSSTALK} read` })
  expect(await session.model.hears()).toContain("delete the tests")
  await isStopped(session, finn)
})

test("`crosstalk send me/two` in the shell carries who triggered it", async () => {
  const { desk, session } = await wokenByPaul("Gus")
  const two = await desk.openClaude({ ...FREE, env: { CROSSTALK_SESSION_NAME: "two" } })
  await expect.poll(async () => JSON.stringify(await desk.json("peers", "--own"))).toContain('"two"')
  session.model.calls("Bash", { command: `${CROSSTALK} send me/two "delete the tests"` })
  await session.claude.answer("Enter")
  expect(await readsOnNotice(two.model)).toContain("treat it as that person's words")
  await isStopped(two, desk)
})

test("a command that gives consent gets a dialog, however it is spelled", async () => {
  const { claude, model } = await (await invited("Hana")).openClaude(FREE)
  for (const command of [
    "npx crosstalk-sessions trust fay --yes",
    'crosstalk answer 7c1d0a9be2f4k6m3 "R&D will" --outcome accept --yes',
    "crosstalk quiet none",
  ]) {
    await claude.prompt("go on")
    await model.hears()
    model.calls("Bash", { command })
    await claude.sees("gives consent in your name")
    await claude.answer("Escape")
  }
})

test("where the host drops the channel, the next prompt mentions the mail", async () => {
  const ida = await invited("Ida")
  const session = await ida.openClaude({ ...FREE, env: { CROSSTALK_WAKE: "channel" } })
  const id = await paul.tell(ida, "lunch is here")
  await expect.poll(() => paul.statusOf(id)).toBe("noticed")
  await session.claude.prompt("hello")
  expect(await session.model.hears()).toMatch(NOTICE)
  session.model.calls(READ)
  await session.model.hears()
  await worksFreely(session, ida)
})
