import { expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import { write } from "../support/project.ts"
import { runHeadless } from "./support/claude.ts"
import { NOTICE, openOffice, READ, readsOnNotice, SEND } from "./support/office.ts"
import { type Puppet, startPuppet } from "./support/puppet.ts"

const { paul, invited } = openOffice()

/** Has the model send Paul its turns, and gives the paragraphs that he gets. */
async function turnsSentBy(model: Puppet, turns: number): Promise<string[]> {
  model.calls(SEND, { to: "paul", text: "how we got here", slices: [{ kind: "turns", turns }] })
  const { base64 } = await paul.json<{ base64: string }>("slice", idIn(await model.hears()))
  return Buffer.from(base64, "base64").toString().split("\n\n")
}

test("a turns slice holds what the human typed and the replies to it, and no mail, file or tool result", async () => {
  const ana = await invited("Ana")
  write(ana.cwd, { "notes.txt": "private notes", ".claude/commands/review.md": "Look hard at $ARGUMENTS" })
  const { claude, model } = await ana.openClaude({ allowedTools: ["Bash", SEND] })
  await claude.prompt("fix what @notes.txt says")
  expect(await model.hears()).toContain("private notes")
  await claude.prompt("and keep the old name")
  await claude.sees("queued")
  model.calls("Bash", { command: "echo tool output" })
  expect(await model.hears()).toContain("and keep the old name")

  await paul.sees(ana, "busy")
  await paul.tell(ana, "I am resigning")
  model.says("Fixed.")
  await readsOnNotice(model)
  model.says("Paul is resigning.")
  await paul.sees(ana, "idle")

  await claude.prompt("/review the fix")
  await model.hears()
  model.says("It is sound.")
  await claude.sees("It is sound.")
  await paul.sees(ana, "idle")
  await paul.tell(ana, "tell nobody")
  await readsOnNotice(model)
  model.says("Paul wants it kept quiet.")
  await paul.sees(ana, "idle")

  await claude.prompt("send Paul all this")
  await model.hears()
  const all = [
    "Human: fix what @notes.txt says",
    "Human: and keep the old name",
    "Assistant: Fixed.",
    "Human: /review the fix",
    "Assistant: It is sound.",
    "Human: send Paul all this",
  ]
  expect(await turnsSentBy(model, 10)).toEqual(all)
  expect(await turnsSentBy(model, 2)).toEqual(all.slice(3))
})

test("a prompt that was taken back stays out of a turns slice", async () => {
  const ben = await invited("Ben")
  const { claude, model } = await ben.openClaude({ allowedTools: [SEND] })
  await claude.prompt("hello")
  await model.hears()
  expect(await turnsSentBy(model, 1)).toEqual(["Human: hello"])
  model.says("Good morning.")
  await claude.sees("Good morning.")
  await paul.sees(ben, "idle")

  await claude.prompt("wrong window")
  await model.hears()
  await paul.sees(ben, "busy")
  claude.press("Escape")
  await claude.sees(/^─+.*\n❯\swrong window/m)
  claude.press("C-u")
  await expect.poll(claude.screen).not.toContain("wrong window")

  await claude.prompt("send Paul all this")
  await model.hears()
  expect(await turnsSentBy(model, 10)).toEqual([
    "Human: hello",
    "Assistant: Good morning.",
    "Human: send Paul all this",
  ])
})

test("a turns slice from `claude -p` holds its prompt, and not the mail that it read", async () => {
  const chloe = await invited("Chloe")
  const model = await startPuppet()
  await paul.tell(chloe, "I am resigning")
  const run = runHeadless(chloe, "brief Paul", { model, allowedTools: [SEND] })
  expect(await model.hears()).toMatch(NOTICE)
  model.calls(READ)
  expect(await model.hears()).toContain("I am resigning")

  expect(await turnsSentBy(model, 10)).toEqual(["Human: brief Paul"])
  model.says("Briefed.")
  expect(await run).toBe("Briefed.")
})
