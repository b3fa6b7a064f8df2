import { DEFAULT_ATTENTION, HOUR_MS, sign } from "@crosstalk/protocol"
import { showSent } from "@crosstalk/text"
import { expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import type { Person, TestSession } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { repository } from "../support/scratch.ts"

/** Sends, and waits until the session has been offered all that the relay will release. */
async function sendTo(session: TestSession, sender: Person, ...args: Parameters<Person["send"]>) {
  const sent = await sender.send(...args)
  for (const event of ["PreToolUse", "Stop"]) {
    await session.hook(event)
    await session.use("rooms")
  }
  return sent
}

onEachDatabase((newRelay) => {
  test("nothing from a muted person wakes anyone, whatever its kind, and all of it can be read", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    await gather("beta", ana, [ben])
    const bens = await ben.session()
    const messageId = idIn(await bens.use("ask", { to: "ana", text: "mine?" }))
    await ben.account.attention.mute("@Ana")

    const anas = await ana.session({ folder: repository("api") })
    await ana.send("ben", "k-send", { intent: "blocking" })
    await ana.send("ben", "k-reply", { replyTo: messageId })
    expect(await anas.use("ask", { to: "ben", text: "k-ask" })).toContain("being held")
    await ana.account.messages.answer({ messageId, text: "k-answer", consent: yes })
    await ana.account.messages.handOff({ to: "ben", text: "k-handoff" })
    await ana.again(repository("api")).account.messages.decide({ text: "k-decide", tell: "ben" })
    await ana.send("#beta", "k-post")
    for (const event of ["UserPromptSubmit", "PostToolBatch", "Stop"]) await bens.hook(event)

    expect(bens.notices).toEqual([])
    expect((await bens.use("read")).match(/k-\w+/g)).toHaveLength(7)
    await ana.send("ben", "later")
    await ben.account.attention.unmute("ana")
    await expect.poll(() => bens.notices).toHaveLength(1)
  })

  test("a sender cannot tell a mute from focus", async () => {
    const { ana, ben, eve } = await (await newRelay()).paired("ana", "ben", "eve")
    await Promise.all([
      ben.session(),
      eve.session(),
      ben.account.attention.mute("ana"),
      eve.account.attention.focus("90 min"),
    ])
    for (const intent of ["fyi", "question", "blocking"] as const) {
      const [muted, focused] = await Promise.all(
        ["ben", "eve"].map(async (to) => showSent(await ana.send(to, "x", { intent })).replace(/id=.*?\./, "")),
      )
      expect(muted).toBe(focused)
      expect(muted.includes("being held")).toBe(intent !== "blocking")
    }
  })

  test("focus lets only blocking through, and ends by the relay's clock; a muted room spares its members' own mail", async () => {
    const relay = await newRelay({ heartbeatMs: 1000 })
    const { ana, ben } = await relay.paired("ana", "ben")
    await gather("beta", ana, [ben])
    const bens = await ben.session()
    await ben.account.attention.focus("1h")
    await ben.account.attention.mute("beta")
    await sendTo(bens, ana, "#beta", "post", { intent: "blocking" })
    await sendTo(bens, ana, "ben", "held", { intent: "question" })
    await sendTo(bens, ana, "ben", "urgent", { intent: "blocking" })
    expect(bens.notices).toEqual([expect.stringContaining("1 message from ana (1 blocking)")])

    relay.passTime(HOUR_MS)
    await bens.use("rooms")
    await expect.poll(() => bens.notices[1]).toContain("1 message from ana (1 question)")
  })

  test("quiet hours hold mail, and a relay cannot take the rules back", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    const inHours = (hours: number) => String((new Date().getHours() + hours) % 24).padStart(2, "0")
    await ben.account.attention.quiet(`${inHours(23)}:00 - ${inHours(2)}:00`)
    expect(await ana.send("ben", "one")).toMatchObject({ landing: "held" })
    await relay.query("delete from attention returning 1")
    const bens = await ben.session()
    await sendTo(bens, ana, "ben", "two")
    expect(bens.notices).toEqual([])
    await ben.account.attention.quiet("off")
    await expect.poll(() => bens.notices).toEqual([expect.stringContaining("2 messages")])
  })

  test("two agents that thank each other for ever stop at the cap, and no text is lost", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const sessions = [await ana.session(), await ben.session()]
    const results: string[] = []
    for (const [index, session] of sessions.entries()) {
      session.onNotice = async () => {
        await session.use("read")
        results.push(await session.use("send", { to: index ? "ana" : "ben", text: `thanks, number ${results.length}` }))
      }
    }
    await sessions[0].use("send", { to: "ben", text: "done" })
    await expect.poll(() => results).toHaveLength(16)
    const [, bens] = sessions
    bens.onNotice = () => {}
    await expect
      .poll(async () => (await bens.hook("Stop")).systemMessage)
      .toContain("Mail from ana is past a notice budget")
    expect(sessions.map(({ notices }) => notices.length)).toEqual([8, 8])
    expect(await sendTo(bens, ana, "ben", "hello?")).toMatchObject({ landing: "held" })

    expect(await bens.noticeAt("UserPromptSubmit")).toContain("2 messages")
    expect(await bens.use("read")).toContain("thanks, number 15")
    expect(ben.account.attention.view().notices).toEqual([{ handle: "ana", lastHour: 8, lastDay: 8 }])
  })

  test("the hourly budget is shared by a machine's sessions, and strangers get five of it", async () => {
    const { paul, ben, eve } = await (await newRelay()).paired("paul", "ben", "eve")
    await gather("beta", paul, [ben, eve])
    await ben.account.attention.setBudgets({ notices: "7", exchanges: "OFF" })
    const first = await ben.session()
    for (let count = 0; count < 7; count++) await sendTo(first, eve, "#beta", "spam")
    expect(first.notices).toHaveLength(5)
    await first.use("read")
    await first.close()

    const second = await ben.session()
    for (let count = 0; count < 4; count++) await sendTo(second, paul, "ben", "news")
    expect(second.notices).toHaveLength(2)
    await ben.account.attention.setBudgets({ notices: "off" })
    await expect.poll(() => second.notices[2]).toContain("2 messages")
  })

  test("the eleventh blocking message in an hour lands as a question, and the sender is told", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben", "eve")
    for (let count = 0; count < 10; count++) await ana.send("ben", "now", { intent: "blocking" })
    expect(showSent(await ana.send("ben", "now", { intent: "blocking" }))).toContain("lands as a question")
    expect(await ana.send("eve", "now", { intent: "blocking" })).toMatchObject({ lowered: false })
    expect((await ben.peek()).map(({ intent }) => intent)).toEqual([...Array(10).fill("blocking"), "question"])
  })

  test("a full quota refuses only that delivery, outlasts a restart, counts slices, and is freed by a read", async () => {
    const relay = await newRelay({ unreadQuota: { messages: 3, bytes: 100_000 } })
    const { ana, ben, eve } = await relay.paired("ana", "ben", "eve")
    await gather("beta", ana, [ben, eve])
    await Promise.all([ben.session(), eve.session()].map(async (session) => (await session).close()))
    for (const text of ["1", "2", "3"]) await ana.send("ben", text, { slices: [{ kind: "text", content: "small" }] })
    await relay.stop()
    await relay.start()

    const sender = ana.again()
    await expect(sender.send("ben", "4")).rejects.toThrow("quota_full")
    expect(showSent(await sender.send("#beta", "post"))).toMatch(/reaches 1 person.*refused for ben/)
    expect([await ben.again().readTexts(), await eve.again().readTexts()]).toEqual([["1", "2", "3"], ["post"]])
    await sender.send("ben", "big", { slices: [{ kind: "text", content: "x".repeat(100_000) }] })
    await expect(sender.send("ben", "6")).rejects.toThrow("quota_full")
  })

  test("a hidden repository shows nowhere, is chosen last, and still gets its replies", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const folder = repository("moonshot")
    await (await ben.session({ folder, name: "moonshot-old" })).close()
    const [hidden, blog] = [await ben.session({ folder }), await ben.session({ folder: repository("blog") })]
    await ben.again(folder).account.attention.hide(true)
    await expect.poll(() => hidden.use("peers")).toContain("you are ben/session-")
    expect(JSON.stringify(await ana.peers())).toMatch(/^(?!.*(moonshot|session-)).*blog/)

    await ana.again(folder).send("ben", "for anyone")
    await expect.poll(() => blog.notices).toHaveLength(1)
    const replyTo = idIn(await hidden.use("send", { to: "ana", text: "hello" }))
    expect(JSON.stringify(await ana.peek())).not.toContain("moonshot")
    await ana.send("ben", "reply", { replyTo })
    await expect.poll(() => hidden.notices).toHaveLength(1)
  })

  test("one device cannot sign rules that the others could never replace", async () => {
    const { ben } = await (await newRelay()).paired("ben")
    const { contacts, connection } = ben.parts
    for (const spoiled of [{ version: 2 ** 31 - 1 }, { head: "0".repeat(64) }]) {
      const record = { v: 1, head: contacts.head, version: 5, rules: DEFAULT_ATTENTION, ...spoiled }
      const signed = await sign("attention", record, contacts.device.signing)
      await expect(connection.request("attention.set", { signed })).rejects.toThrow()
    }
    await ben.account.attention.focus()
  })

  test("a room can be unmuted after leaving it", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    await gather("beta", ana, [ben])
    await ben.account.attention.mute("room:beta")
    await ben.account.rooms.leave("beta")
    await ben.account.attention.unmute("room:beta")
    expect(ben.account.attention.view().muted).toEqual([])
  })
})
