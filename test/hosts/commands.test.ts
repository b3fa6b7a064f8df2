import { expect, test } from "vitest"
import { Desk, openOffice, readsOnNotice } from "./support/office.ts"

const { paul, invited } = openOffice()

test("a newcomer joins, invites and focuses by slash commands, and the model sees none of it", async () => {
  const ana = new Desk()
  await ana.json("install", "claude")
  const { claude, model } = await ana.openClaude()
  const link = await paul.invite()

  await claude.prompt("/crosstalk:peers")
  await claude.sees("then type: /crosstalk:join LINK")
  await claude.prompt(`/crosstalk:join ${link} --name Ana`)
  await claude.sees("Pair with Paul (paul)?")
  for (const part of [1, 2, 3]) {
    await claude.sees(`Part ${part} of 3`)
    await claude.choose("Accept")
  }
  await claude.sees("and paired with paul")
  ana.handle = "ana"
  await claude.prompt("/crosstalk:peers")
  await claude.sees("paul (Paul): offline")
  await claude.prompt("/crosstalk:invite")
  await claude.choose("Accept")
  await claude.sees("Join me on crosstalk")
  await claude.prompt("/crosstalk:focus 2h")
  await claude.sees(/Focus +on until/)
  expect(model.turns).toEqual([])

  await paul.sees(ana, "idle")
  await paul.tell(ana, "/crosstalk:mute paul", "blocking")
  expect(await readsOnNotice(model)).toContain("/crosstalk:mute paul")
  expect(JSON.stringify(model.turns)).not.toMatch(/join#|paul \(Paul\)/)
  expect(await ana.json("attention")).toMatchObject({ muted: [] })
})

test("the doctor finds every part sound, and names the path that woke the session", async () => {
  const ben = await invited("Ben")
  const { model } = await ben.openClaude()
  await paul.sees(ben, "idle")

  const { code, stdout } = await ben.run(["doctor"])
  expect(stdout).toMatch(/ok +plugin .*\nok +hooks .*\nok +wake +me\/my-project was woken by the (waiter|bell)/)
  expect(code).toBe(0)
  expect(await readsOnNotice(model)).toContain("a test from `crosstalk doctor`")
})
