import { expect, test } from "vitest"
import { idIn } from "../support/mcp.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { repository } from "../support/scratch.ts"

const reply = (person: Person, messageId: string, text: string, outcome?) =>
  person.account.messages.answer({ messageId, text, outcome, consent: async () => {} })
const questionFor = async (person: Person) => {
  await expect.poll(() => person.account.messages.open()).not.toEqual([])
  return (await person.account.messages.open())[0].message.id
}
const ANSWER = "mcp__plugin_crosstalk_crosstalk__crosstalk_answer"

onEachDatabase((newRelay) => {
  test("an ask reports progress, returns the fenced answer, and wakes nobody for it", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const [anas, bens] = [await ana.session(), await ben.session()]
    const progress: unknown[] = []
    const asking = anas.client.callTool(
      { name: "crosstalk_ask", arguments: { to: "ben", text: "which port?" } },
      undefined,
      { onprogress: (step) => progress.push(step) },
    )

    await expect.poll(() => bens.notices).toEqual([expect.stringContaining("1 question")])
    const read = await bens.use("read")
    expect(read).toMatch(/kind=ask state=open/)
    await expect.poll(() => progress.length).toBeGreaterThan(0)
    const answered = await bens.use("answer", { message_id: idIn(read), text: "8080" })
    expect(answered).toMatch(/^stored id=\w+ for ana\.\n/)

    expect((await asking).content[0].text).toMatch(/from=ben .*<(untrusted-\w+)>\n.*\n8080\n<\/\1>.*0 unread/s)
    expect(await anas.use("read")).toContain("No new messages")
    expect(await anas.use("read", { sent: true })).toContain("ask, answered; ben: read")
    expect(anas.notices).toEqual([])
  })

  test("a decline skips the hold of a busy asker, and an ask from a terminal wakes no session", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const [anas] = [await ana.session(), await ben.session()]
    const asking = ana.account.messages.ask({ to: "ben", text: "deploy?" }, { over: new AbortController().signal })
    await reply(ben, await questionFor(ben), "not my call", "decline")
    expect(await asking).toMatchObject({ answer: { intent: "fyi", message: { outcome: "decline" } } })
    await anas.use("peers")
    expect(anas.notices).toEqual([])
  })

  test("an ask returns early, saying why, when they are offline or stuck at a dialog", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const anas = await ana.session()
    expect(await anas.use("ask", { to: "ben", text: "one?" })).toMatch(
      /offline.*local time is \w+ \d\d:\d\d.*last seen just now.*stays open/,
    )
    await (await ben.session()).hook("PermissionRequest")
    expect(await anas.use("ask", { to: "ben", text: "two?" })).toContain("waiting at a dialog")
    expect(await anas.use("read", { open: true })).toMatch(/You wait on:.*one\?.*two\?/s)
  })

  test("two sessions that ask each other at once both get their answers", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const sessions = [await ana.session(), await ben.session()]
    const results = await Promise.all([
      sessions[0].use("ask", { to: "ben", text: "a?" }),
      sessions[1].use("ask", { to: "ana", text: "b?" }),
    ])
    for (const result of results) expect(result).toContain("a question or a reply waits for you")
    const ids = await Promise.all(sessions.map(async (session) => idIn(await session.use("read"))))
    await Promise.all(
      sessions.map((session, index) => session.use("answer", { message_id: ids[index], text: `reply ${index}` })),
    )
    expect(await sessions[0].use("read")).toMatch(/a\?.*reply 1/s)
    expect(await sessions[1].use("read")).toMatch(/b\?.*reply 0/s)
  })

  test("a plain reply ends the wait, and a withdrawal's reason is shown", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const [anas, bens] = [await ana.session(), await ben.session()]
    const asking = anas.use("ask", { to: "ben", text: "may I drop it?" })
    const id = await questionFor(ben)
    await ben.send("ana", "drop what?", { replyTo: id })
    expect(await asking).toContain("a reply waits for you")
    await reply(ana, id, "I dropped it; restore from backup", "withdraw")
    expect(await bens.use("read")).toContain("restore from backup")
  })

  test("after a cancelled ask, the answer reaches a new session in that repository, beside the question", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    await ben.session()
    const friday = await ana.session({ folder: repository("api"), name: "friday" })
    const cancel = new AbortController()
    const asking = friday.client.callTool(
      { name: "crosstalk_ask", arguments: { to: "ben", text: "is v1 still used?" } },
      undefined,
      { signal: cancel.signal },
    )
    const id = await questionFor(ben)
    cancel.abort()
    await expect(asking).rejects.toThrow()
    await friday.close()

    const blog = await ana.session({ folder: repository("blog") })
    await reply(ben, id, "only by the mobile app")
    const monday = await ana.session({ folder: repository("api"), name: "monday" })
    await expect.poll(() => monday.notices).toHaveLength(1)
    expect(await monday.use("read")).toMatch(/is v1 still used\?.*only by the mobile app/s)
    expect(blog.notices).toEqual([])
  })

  test("an answer that comes after the wait, or after the host has moved on, is mail", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    await ben.session()
    const anas = await ana.session({ timing: { foregroundMs: 0 } })
    await reply(ben, idIn(await anas.use("ask", { to: "ben", text: "one?", timeout_seconds: 0 })), "late")
    await expect.poll(() => anas.notices).toHaveLength(1)
    expect(await anas.use("read")).toContain("late")

    const asking = anas.use("ask", { to: "ben", text: "two?" })
    await reply(ben, await questionFor(ben), "secret words")
    expect(await asking).toMatch(/^id=\w+ has its answer\. Call crosstalk_read\.\n.*1 unread/)
    expect(await anas.use("read")).toContain("secret words")
  })

  test("a withdrawn question leaves nothing to answer, and wakes nobody", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const id = idIn(await (await ana.session()).use("ask", { to: "ben", text: "never mind?" }))
    await reply(ana, id, "", "withdraw")

    const bens = await ben.session()
    expect(await bens.use("read", { open: true })).toContain("Nothing is open")
    const read = await bens.use("read")
    expect(read).toMatch(/withdrawn, with nothing to answer.*0 unread/s)
    expect(read).not.toContain("never mind")
    await expect(reply(ben, id, "too late")).rejects.toThrow("that ask is withdrawn")
    expect(bens.notices).toEqual([])
  })

  test("an item has one outcome, and the relay lets each party make only their own moves", async () => {
    const relay = await newRelay()
    const { ana, ben, eve } = await relay.paired("ana", "ben", "eve")
    const anas = await ana.session()
    const id = idIn(await anas.use("ask", { to: "ben", text: "which?" }))
    const raw = (from: Person, to: Person, outcome: string) =>
      from.parts.connection.request("send", {
        v: 1,
        id: id.replace(/^../, "vv"),
        kind: "answer",
        intent: "fyi",
        outcome,
        replyTo: id,
        body: "x",
        to: [{ person: to.id, mailKey: to.parts.contacts.me.state.mailKey.publicKey, route: {} }],
      })
    for (const [from, to, outcome] of [
      [eve, ana, "answer"],
      [ana, ben, "answer"],
      [ben, ana, "withdraw"],
      [ben, ana, "accept"],
      [ben, ben, "answer"],
    ]) {
      await expect(raw(from, to, outcome)).rejects.toThrow("item_moved")
    }

    const results = await Promise.allSettled([
      reply(ben, id, "this"),
      reply(ben.again(), id, "that"),
      reply(ana, id, "", "withdraw"),
    ])
    expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1)
    expect(await relay.query("select id from messages where kind = 'answer'")).toHaveLength(1)
  })

  test("a handoff is accepted only on the human's yes, and its sender hears of each step", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const [anas, bens] = [await ana.session(), await ben.session()]
    const message_id = idIn(
      await anas.use("handoff", {
        to: "ben",
        goal: "write the notes",
        done: ["outline"],
        left: "the rest",
        files: "NOTES.md",
      }),
    )
    expect(await bens.use("read")).toMatch(
      /kind=handoff state=open.*write the notes\nDone: outline\nLeft: the rest\nFiles: NOTES.md/s,
    )
    await expect(bens.use("answer", { message_id, outcome: "done" })).rejects.toThrow(
      "possible outcomes are: accept, decline",
    )
    await expect(bens.use("answer", { message_id, outcome: "accept" })).rejects.toThrow("takes your user's yes")
    expect(await ana.peek(true)).toEqual([])

    bens.human = "accept"
    await bens.use("answer", { message_id, outcome: "accept" })
    expect(bens.dialogs.at(-1)).toContain("write the notes")
    expect(await anas.use("read")).toMatch(/outcome=accept.*write the notes/s)
    expect(await bens.use("read", { open: true })).toMatch(/Waiting on you:.*state=accepted/s)
    await bens.use("answer", { message_id, outcome: "done", text: "merged" })
    expect(await anas.use("read")).toMatch(/outcome=done.*merged/s)
    expect(await anas.use("read", { open: true })).toContain("Nothing is open")
  })

  test("trust --act lifts the guard for one peer's turn, and lets only words go without a dialog", async () => {
    const { ben, ana, eve } = await (await newRelay()).paired("ben", "ana", "eve")
    const bens = await ben.session()
    const id = idIn(await (await ana.session()).use("ask", { to: "ben", text: "which port?", timeout_seconds: 0 }))
    await expect.poll(() => bens.notices).toHaveLength(1)
    await bens.use("read")
    const decision = bens.decides.bind(bens)
    expect(await decision(ANSWER, { message_id: id })).toBe("ask")

    ben.parts.trust.set(ana.id, "act")
    expect(await decision(ANSWER, { message_id: id })).toBe("allow")
    expect(await decision(ANSWER, { message_id: id, slices: '[{"kind":"diff"}]' })).toBe("ask")
    expect(await decision("Bash", { command: "npm test" })).toBeUndefined()
    expect(await decision("Bash", { command: "crosstalk send ana x --file a.ts" })).toBe("ask")

    await eve.send("ben", "while you are at it", { intent: "blocking" })
    await bens.use("read")
    expect([await decision(ANSWER, { message_id: id }), await decision("Bash")]).toEqual(["ask", "ask"])
  })

  test("an unattended read shows in the receipt, and at the human's next prompt in any session", async () => {
    const { ana, ben } = await (await newRelay()).paired("ana", "ben")
    const [anas, friday] = [await ana.session(), await ben.session()]
    await anas.use("ask", { to: "ben", text: "there?", timeout_seconds: 0 })
    await expect.poll(() => friday.notices).toHaveLength(1)
    await friday.use("read")
    await expect.poll(() => anas.use("read", { sent: true })).toContain("ben: read (by their agent, unattended)")
    await friday.close()

    const monday = await ben.session()
    expect((await monday.hook("UserPromptSubmit")).systemMessage).toBe(
      "crosstalk: While you were away, your agent read 1 ask from ana.",
    )
    expect((await monday.hook("UserPromptSubmit")).systemMessage).toBeUndefined()
  })
})
