import { expect, test } from "vitest"
import { NOTICE, openOffice, PEERS, readsOnNotice } from "./support/office.ts"

const ROOMS = "mcp__plugin_crosstalk_crosstalk__crosstalk_rooms"
const REGISTER = "mcp__plugin_crosstalk_crosstalk__crosstalk_register"

const { paul, invited } = openOffice()

test("an invitation gives one notice, and the human accepts it in a dialog that shows all its terms", async () => {
  const ana = await invited("Ana")
  const { claude, model } = await ana.openClaude({ allowedTools: [ROOMS], columns: 80 })
  await paul.json("room", "create", "core", "--team")
  await paul.json("room", "invite", "core", "ana")
  expect(await model.hears()).toContain("paul invited your user to a room")
  model.calls(ROOMS)
  expect(await model.hears()).toContain("#core: pending")

  model.calls(ROOMS, { accept: "core" })
  await claude.sees(/Join #core.*become\s+your\s+peers.*Only\s+its\s+admin\s+invites\./s)
  await claude.choose("Accept")
  expect(await model.hears()).toContain("Joined #core")
  model.says("You are in.")
  await paul.sees(ana, "idle")

  await paul.json("send", "#core", "welcome")
  expect(await readsOnNotice(model)).toContain("welcome")
  expect(model.turns.filter(({ text }) => text.includes("invited your user"))).toHaveLength(1)
})

test("past a notice budget the human sees a line, and the model hears nothing until they prompt", async () => {
  const ben = await invited("Ben")
  await ben.json("attention", "--exchanges", "1")
  const { claude, model } = await ben.openClaude()
  await paul.tell(ben, "thanks")
  await readsOnNotice(model)
  model.says("Noted.")
  await claude.sees("Noted.")
  await paul.sees(ben, "idle")

  await paul.tell(ben, "thanks again")
  await claude.sees("Mail from paul is past a notice budget")
  expect(claude.screen()).not.toMatch(/error/i)
  await claude.prompt("anything new?")
  const heard = await model.hears()
  expect(heard).toContain("anything new?")
  expect(heard).toMatch(NOTICE)
  await claude.sees(/anything new\?.*says: crosstalk: Mail from paul is past/s)
})

test("/crosstalk:register loads, and the registration outlasts /clear and compaction", async () => {
  const chloe = await invited("Chloe")
  const { claude, model } = await chloe.openClaude({ allowedTools: [REGISTER] })
  const isStillBackend = async (reply: string) => {
    expect(await model.hears()).toContain("you are chloe/backend, role worker, project shop")
    model.says(reply)
    await claude.sees(reply)
    await paul.sees(chloe, "idle")
  }
  const askWho = async () => {
    await claude.prompt("who are you?")
    await model.hears()
    model.calls(PEERS)
  }
  await claude.prompt("/crosstalk:register backend, a worker in shop")
  expect(await model.hears()).toContain("Never guess or invent a value")
  model.calls(REGISTER, { name: "backend", role: "worker", project: "shop" })
  await isStillBackend("All set.")

  await claude.prompt("/clear")
  await expect.poll(claude.screen).not.toContain("All set.")
  await askWho()
  await isStillBackend("The backend.")

  await claude.prompt("/compact")
  await model.hears()
  model.says("<summary>Nothing much.</summary>")
  await claude.sees("Compacted")
  await askWho()
  await isStillBackend("Still the backend.")
})
