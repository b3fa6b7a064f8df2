import { expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import { sharedProject } from "../support/project.ts"
import { ANSWER, type Desk, openOffice, readsOnNotice } from "./support/office.ts"
import type { Puppet } from "./support/puppet.ts"

const { paul, invited } = openOffice()

const QUESTION = "what follows two?"
const asks = ({ handle }: Desk) => paul.json("ask", handle, QUESTION)

async function readsQuestion(standIn: Puppet): Promise<void> {
  await standIn.hears()
  standIn.calls("mcp__crosstalk__question")
  expect(await standIn.hears()).toContain(QUESTION)
}

test("a trusted ask is answered while Marie works and while she is at lunch, and her session hears nothing", async () => {
  const marie = await invited("Marie", sharedProject()())
  const { claude, model } = await marie.openClaude({ permissionMode: "acceptEdits" })
  await claude.prompt("rename the counters")
  await model.hears()
  await paul.sees(marie, "busy")
  await marie.json("trust", "paul")
  expect(await marie.json("trust", "list")).toEqual([{ who: "paul", act: false }])

  for (const state of ["busy", "idle"] as const) {
    await paul.sees(marie, state)
    const asked = asks(marie)
    await readsQuestion(model.aside)
    model.aside.calls("mcp__crosstalk__turns")
    expect(await model.aside.hears()).toContain("rename the counters")
    model.aside.calls("mcp__crosstalk__search", { pattern: "three" })
    expect(await model.aside.hears()).toContain("app.js")
    model.aside.says("three (app.js:3)")
    expect(await asked).toMatchObject({ answer: { text: "three (app.js:3)", standIn: true } })
    model.says("Renamed.")
  }

  await claude.prompt("I am back")
  await claude.sees(`paul asked "${QUESTION}", and your stand-in answered "three (app.js:3)"`)
  await model.hears()
  expect(model.turns).toHaveLength(2)
  expect(JSON.stringify(model.turns)).not.toMatch(/follows two|app\.js:3|<crosstalk>\d/)
  expect(await marie.json("attention")).toMatchObject({ notices: [{ handle: "paul", lastHour: 2 }] })
})

test("an ask that the stand-in passes on waits for the work to end, and the asker is told both", async () => {
  const ana = await invited("Ana")
  await ana.json("trust", "paul")
  const { claude, model } = await ana.openClaude({ permissionMode: "acceptEdits" })
  await claude.prompt("get to work")
  await model.hears()
  await paul.sees(ana, "busy")
  const asked = paul.run(["ask", "ana", QUESTION])
  await readsQuestion(model.aside)
  model.aside.calls("mcp__crosstalk__pass")
  expect((await asked).stdout).toMatch(/the question waits.*could not tell, and passed it on to ana/)

  model.says("Done.")
  const id = idIn(await readsOnNotice(model))
  model.calls(ANSWER, { message_id: id, text: "three" })
  expect(await model.hears()).toContain("stored")
})

test("an answer that holds a secret is not sent, and the ask lands as usual", async () => {
  const ben = await invited("Ben")
  await ben.json("trust", "paul")
  const { model } = await ben.openClaude()
  await paul.sees(ben, "idle")
  const asked = asks(ben)
  await readsQuestion(model.aside)
  model.aside.says(`use ${["AKIA", "QWERTYUIOPASDFGH"].join("")}`)
  model.calls(ANSWER, { message_id: idIn(await readsOnNotice(model)), text: "ask Ben" })
  expect((await asked).answer).toMatchObject({ text: "ask Ben" })
})

test("focus holds a trusted ask, and a room's trust answers it afterwards, one at a time", async () => {
  const chloe = await invited("Chloe")
  await paul.json("room", "create", "core", "--team")
  await paul.json("room", "invite", "core", "chloe")
  await chloe.json("room", "accept", "core")
  await chloe.json("trust", "room:core")
  await chloe.json("focus")
  const { model } = await chloe.openClaude()
  await paul.sees(chloe, "idle")
  const held = [await asks(chloe), await asks(chloe)]
  expect([held.map(({ why }) => why), model.requests]).toEqual([["held", "held"], []])

  await chloe.json("focus", "off")
  for (const [index, { id }] of held.entries()) {
    await readsQuestion(model.aside)
    expect(model.aside.turns).toHaveLength(2 * (index + 1))
    model.aside.says("three")
    await expect.poll(() => paul.json("sent", id)).toMatchObject([{ state: "answered" }])
  }
  expect(model.turns).toEqual([])
})

test("someone else's fyi brings no dialog back", async () => {
  const dan = await invited("Dan")
  const li = await invited("Li", undefined, dan)
  await dan.json("trust", "paul")
  const { model } = await dan.openClaude()
  await li.tell(dan, "pizza in the kitchen")
  await readsOnNotice(model)
  const asked = asks(dan)
  await readsQuestion(model.aside)
  model.aside.says("three")
  expect((await asked).answer).toMatchObject({ text: "three" })
})

test.for([
  { name: "Eve", does: "gives no answer", reply: (standIn: Puppet) => standIn.says(" ") },
  { name: "Finn", does: "hangs", reply: () => {} },
])("after a stand-in that $does, the ask lands as usual", { timeout: 180_000 }, async ({ name, reply }) => {
  const desk = await invited(name)
  await desk.json("trust", "paul")
  const { model } = await desk.openClaude()
  await paul.sees(desk, "idle")
  await paul.json("ask", desk.handle, QUESTION, "--timeout", "0")
  await model.aside.hears()
  reply(model.aside)
  expect(await readsOnNotice(model, 150_000)).toContain(QUESTION)
})

test("no stand-in answers from a hidden repository", async () => {
  const gus = await invited("Gus", sharedProject()())
  await gus.json("trust", "paul")
  await gus.json("hide")
  const { model } = await gus.openClaude()
  await paul.json("ask", "gus", QUESTION, "--timeout", "0")
  expect(await readsOnNotice(model)).toContain(QUESTION)
  expect(model.aside.turns).toEqual([])
})

test("a session on a further account has a stand-in there, and is woken there", async () => {
  const kim = await invited("Kim", sharedProject()())
  await kim.json("join", await paul.invite(), "--as", "beta", "--name", "Kay", "--no-install")
  kim.handle = (await kim.json("use", "beta")).handle
  await kim.json("trust", "paul")
  const { model } = await kim.openClaude()
  await paul.sees(kim, "idle")
  const asked = asks(kim)
  await readsQuestion(model.aside)
  model.aside.says("three")
  expect(await asked).toMatchObject({ answer: { from: expect.stringContaining("kay"), standIn: true } })
  await paul.tell(kim, "main is green")
  expect(await readsOnNotice(model)).toContain("main is green")
})
