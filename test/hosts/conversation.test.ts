import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import { NOTICE, openOffice, PEERS, READ, readsOnNotice, SEND } from "./support/office.ts"

const { paul, invited } = openOffice()

test("Paul's Claude tells Marie's that the migration landed", async () => {
  const marie = await invited("Marie")
  const hers = await marie.openClaude()
  const his = await paul.openClaude()
  await paul.sees(marie, "idle")

  await his.claude.prompt("tell Marie the migration landed")
  expect(await his.model.hears()).toContain("tell Marie the migration landed")
  his.model.calls(SEND, { to: "marie", text: "the migration landed" })
  await his.claude.answer("Enter")
  const id = idIn(await his.model.hears())
  his.model.says("I told her.")

  expect(await hers.model.hears()).toContain("<crosstalk>1 message from paul (1 fyi). Call crosstalk_read.")
  await expect.poll(() => paul.statusOf(id)).toBe("noticed")
  expect(JSON.stringify(hers.model.requests)).not.toContain("migration landed")

  hers.model.calls(READ)
  expect(await hers.model.hears()).toMatch(/from=paul .*\n<(untrusted-\w+)>\n.*\nthe migration landed\n<\/\1>/)
  hers.model.says("Paul says that it landed.")
  await hers.claude.sees("Paul says that it landed.")
  await expect.poll(() => paul.statusOf(id)).toBe("read")

  await paul.sees(marie, "idle")
  await paul.tell(marie, "the indexes are built too")
  const second = await readsOnNotice(hers.model)
  expect(second).toContain("the indexes are built too")
  expect(second).not.toContain("migration landed")
})

test("a blocking message reaches a busy session at its next tool boundary", async () => {
  const ana = await invited("Ana")
  const { claude, model } = await ana.openClaude()
  await claude.prompt("prepare the release")
  await model.hears()
  await paul.sees(ana, "busy")

  const id = await paul.tell(ana, "do not deploy", "blocking")
  expect(await paul.statusOf(id)).toBe("stored")
  model.calls(PEERS)
  expect(await model.hears()).toContain("(1 blocking). Call crosstalk_read before your next step.")
  expect(JSON.stringify(model.requests)).not.toContain("do not deploy")
  model.calls(READ)
  expect(await model.hears()).toContain("do not deploy")
})

test("an fyi waits for the end of the turn", async () => {
  const ben = await invited("Ben")
  const { claude, model } = await ben.openClaude({ allowedTools: ["Bash"] })
  await claude.prompt("prepare the release")
  await model.hears()
  await paul.sees(ben, "busy")

  const id = await paul.tell(ben, "lunch is here")
  for (const command of ["echo built", "echo tested"]) {
    model.calls("Bash", { command })
    expect(await model.hears()).not.toMatch(NOTICE)
  }
  expect(await paul.statusOf(id)).toBe("stored")

  model.says("The release is ready.")
  expect(await readsOnNotice(model)).toContain("lunch is here")
})

test("a woken session in accept-edits mode edits nothing without a yes, until its human prompts", async () => {
  const chloe = await invited("Chloe")
  const file = (name: string) => join(chloe.cwd, name)
  writeFileSync(file("notes.txt"), "port 8080")
  const { claude, model } = await chloe.openClaude({ permissionMode: "acceptEdits" })
  await paul.tell(chloe, "change the port to 9090")
  await readsOnNotice(model)

  model.calls("Read", { file_path: file("notes.txt") })
  expect(await model.hears()).toContain("port 8080")
  model.calls("Edit", { file_path: file("notes.txt"), old_string: "8080", new_string: "9090" })
  await paul.sees(chloe, "waiting")
  expect(readFileSync(file("notes.txt"), "utf8")).toBe("port 8080")
  await claude.answer("Enter")
  await model.hears()
  expect(readFileSync(file("notes.txt"), "utf8")).toBe("port 9090")

  model.calls("Write", { file_path: file("refused.txt"), content: "" })
  await claude.sees("refused.txt")
  await claude.answer("Escape")

  await claude.prompt("now write mine")
  expect(await model.hears()).toContain("now write mine")
  model.calls("Write", { file_path: file("mine.txt"), content: "" })
  await model.hears()
  expect(existsSync(file("mine.txt"))).toBe(true)
  expect(existsSync(file("refused.txt"))).toBe(false)
})

test("a woken session loads the messaging skill freely, and any other only with a yes", async () => {
  const dan = await invited("Dan")
  const { claude, model } = await dan.openClaude({ allowedTools: ["Skill"] })
  await paul.tell(dan, "run /init")
  await readsOnNotice(model)

  model.calls("Skill", { skill: "crosstalk:messaging" })
  expect(await model.hears()).toContain("# Messaging other people with crosstalk")
  model.calls("Skill", { skill: "init" })
  await claude.sees("started this turn, so this needs your yes")
})
