/** A colleague's mail must not stop work that runs by itself. A dialog would stop the model from hearing a result. */
import { existsSync, readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import { sharedProject } from "../support/project.ts"
import { startClaude } from "./support/claude.ts"
import { type Reply, startModel } from "./support/model.ts"
import { ANSWER, ASK, NOTICE, openOffice, READ, readsOnNotice, SEND } from "./support/office.ts"
import { SUBTASK } from "./support/puppet.ts"

const { paul, invited } = openOffice()

const UNTIL_GO = "until [ -e go ]; do sleep 0.1; done"
const MODES = [
  { name: "Ana", permissionMode: "acceptEdits" },
  // Claude Code skips permissions for root only in what it is told is a sandbox.
  {
    name: "Abe",
    permissionMode: "bypassPermissions",
    env: { IS_SANDBOX: "1" },
    args: ["--settings", '{"skipDangerousModePermissionPrompt":true}'],
  },
] as const

test.for(MODES)(
  "in $permissionMode, an fyi waits out a background command, and the human sees that",
  async ({ name, ...options }) => {
    const ana = await invited(name)
    const { claude, model } = await ana.openClaude({ ...options, allowedTools: ["Bash"] })
    await claude.prompt("build it")
    await model.hears()
    model.calls("Bash", { command: UNTIL_GO, run_in_background: true })
    await model.hears()
    model.says("It is building.")
    await claude.sees("It is building.")
    await paul.sees(ana, "idle")

    expect(await paul.json("send", ana.handle, "pizza in the kitchen")).toMatchObject({ landing: "when_idle" })
    await claude.sees("1 message from paul waits")
    writeFileSync(join(ana.cwd, "go"), "")
    expect(await model.hears()).not.toMatch(NOTICE)
    model.calls("Write", { file_path: join(ana.cwd, "built"), content: "yes" })
    await model.hears()
    expect(existsSync(join(ana.cwd, "built"))).toBe(true)
    model.says("Built.")
    expect(await readsOnNotice(model)).toContain("pizza in the kitchen")
  },
)

test("a subagent that began before a read works on, while the main agent takes one yes", async () => {
  const ben = await invited("Ben")
  const { claude, model } = await ben.openClaude({ permissionMode: "acceptEdits", allowedTools: ["Agent"] })
  const writes = (name: string) => ["Write", { file_path: join(ben.cwd, name), content: "x" }] as const
  await claude.prompt("split the work")
  await model.hears()
  model.calls("Agent", { description: "half", prompt: SUBTASK, run_in_background: true })
  await Promise.all([model.hears(), model.aside.hears()])
  await paul.tell(ben, "pizza")
  await paul.tell(ben, "main is broken", "blocking")
  model.calls("Read", { file_path: join(ben.cwd, "nothing") })
  expect(await readsOnNotice(model)).toContain("main is broken")

  model.aside.calls(...writes("by-subagent"))
  await model.aside.hears()
  model.calls(...writes("first"))
  await claude.sees(/has read a crosstalk message from paul \("pizza"\)/)
  expect(readdirSync(ben.cwd)).toEqual(["by-subagent"])
  await claude.answer("Enter")
  await model.hears()
  model.calls(...writes("second"))
  await model.hears()
  expect(readdirSync(ben.cwd)).toEqual(["by-subagent", "first", "second"])
})

test("the late answer to its own ask wakes a session, which works on with no dialog", async () => {
  const chloe = await invited("Chloe")
  const { claude, model } = await chloe.openClaude({ permissionMode: "acceptEdits", allowedTools: [ASK] })
  await claude.prompt("find the port, and set it")
  await model.hears()
  model.calls(ASK, { to: "paul", text: "which port?" })
  const id = idIn(await model.hears())
  model.says("Paul is offline.")
  await claude.sees("Paul is offline.")

  await paul.json("answer", id, "8443")
  expect(await readsOnNotice(model)).toContain("8443")
  model.calls("Write", { file_path: join(chloe.cwd, "port"), content: "8443" })
  await model.hears()
  expect(existsSync(join(chloe.cwd, "port"))).toBe(true)
})

test("an untrusted ask that needs a search costs one dialog, which names the asker and the question", async () => {
  const dan = await invited("Dan", sharedProject()())
  const { claude, model } = await dan.openClaude()
  await paul.sees(dan, "idle")
  await paul.json("ask", "dan", "what follows two?", "--timeout", "0")
  const id = idIn(await readsOnNotice(model))
  for (const [command, found] of [
    ["grep -rn -A1 two --include='*.js' . | head", "three"],
    ["git log --oneline -3", "Start api"],
  ]) {
    model.calls("Bash", { command })
    expect(await model.hears()).toContain(found)
  }
  model.calls(ANSWER, { message_id: id, text: "three" })
  await claude.sees('This answers paul, who asked: "what follows two?"')
  await claude.answer("Enter")
  expect(await model.hears()).toContain("stored")
})

test("a planner and two workers finish ten tasks with no dialog while a colleague writes", {
  timeout: 180_000,
}, async () => {
  const eve = await invited("Eve")
  await paul.json("room", "create", "core", "--team")
  await paul.json("room", "invite", "core", "eve")
  await eve.json("room", "accept", "core")
  let interruptions = 0
  const interrupt = () => {
    const to = ["room:core", "eve", "eve/planner", "eve/w0", "eve/w1"][interruptions % 5]
    return paul.json("send", to, "pizza in the kitchen", "--intent", interruptions++ % 2 ? "question" : "fyi")
  }

  /** Reads at each notice, and works through the steps that `plan` makes of what it hears. */
  const open = async (name: string, role: string | undefined, plan: (text: string) => Reply[]) => {
    const steps: Reply[] = []
    const model = await startModel(async ({ text }) => {
      steps.push(...plan(text), ...(NOTICE.test(text) ? [{ tool: READ, input: {} }] : []))
      if (steps[0]?.tool === SEND) await interrupt()
      return steps.shift() ?? { text: "Waiting." }
    })
    onTestFinished(model.close)
    const env = { CROSSTALK_SESSION_NAME: name, CROSSTALK_SESSION_ROLE: role ?? "" }
    const claude = await startClaude(eve, { model, env, permissionMode: "acceptEdits", allowedTools: [SEND] })
    onTestFinished(claude.close)
    return { claude, model }
  }
  const numbersAfter = (word: string, text: string) =>
    [...text.matchAll(new RegExp(`^${word} (\\d+)$`, "gm"))].map(([, n]) => Number(n))
  const assign = (task: number) => ({ tool: SEND, input: { to: `me/w${task % 2}`, text: `task ${task}` } })
  const work = (text: string) =>
    numbersAfter("task", text).flatMap((task) => [
      { tool: "Write", input: { file_path: join(eve.cwd, `task-${task}`), content: "done" } },
      { tool: SEND, input: { to: "me/planner", text: `finished ${task}` } },
    ])
  const finished: number[] = []
  const sessions = [
    await open("planner", undefined, (text) => {
      finished.push(...numbersAfter("finished", text))
      const next = text.includes("do ten tasks") ? [0, 1] : numbersAfter("finished", text).map((task) => task + 2)
      return next.filter((task) => task < 10).map(assign)
    }),
    await open("w0", "worker", work),
    await open("w1", "worker", work),
  ]
  await expect.poll(async () => JSON.stringify(await paul.json("peers"))).toMatch(/"planner".*"w0".*"w1"/)
  await sessions[0].claude.prompt("do ten tasks")
  await expect.poll(() => finished.length, { timeout: 120_000 }).toBe(10)
  expect([readdirSync(eve.cwd).length, interruptions]).toEqual([10, 20])
  expect(JSON.stringify(sessions.map(({ model }) => model.requests))).not.toContain("pizza")
})
