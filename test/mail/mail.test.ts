import { readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { MAX_TEXT_BYTES } from "@crosstalk/protocol"
import { showNews, showSent } from "@crosstalk/text"
import { expect, test } from "vitest"
import { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { repository } from "../support/scratch.ts"

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `message ${index}`)

onEachDatabase((newRelay) => {
  test("a message outlives the relay, and only a read consumes it", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const { id, status } = await paul.send("marie", "the migration landed")
    expect(status).toBe("stored")

    await relay.stop()
    await relay.start()
    expect(await marie.again().peek()).toMatchObject([{ from: "paul", intent: "fyi", standing: "peer" }])
    expect(await paul.again().statusOf(id)).toBe("stored")

    expect(await marie.again().readTexts()).toEqual(["the migration landed"])
    expect(await marie.again().readTexts()).toEqual([])
    expect(await paul.again().statusOf(id)).toBe("read")
    expect(relay.log).toBe("")
  })

  test("a backlog of several pages is read whole and in order", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    for (const text of numbered(300)) await paul.send("marie", text)
    expect(await marie.readTexts()).toEqual(numbered(300))
  })

  test("sends that arrive together share commits, and each gets its own verdict", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    relay.wire.toClient = (frame) => (frame.event === "contacts_changed" ? [] : [frame])
    await ben.account.peers.unpair("paul", async () => {})

    const results = await Promise.allSettled(
      numbered(200).map((text, index) => paul.send(index % 10 ? "marie" : "ben", text)),
    )
    expect(results.map(({ status }) => status)).toEqual(
      numbered(200).map((_, index) => (index % 10 ? "fulfilled" : "rejected")),
    )
    expect(await marie.readTexts()).toHaveLength(180)
    const [{ commits }] = await relay.query("select count(distinct xmin::text) as commits from messages")
    expect(commits).toBeLessThan(90)
  })

  test.each([
    ["the longest text", "é".repeat(MAX_TEXT_BYTES / 2)],
    ["the longest text, all of it escaped", `${"\u0000".repeat(MAX_TEXT_BYTES - 1)}x`],
    ["quotes and a lone surrogate", `'; drop table messages; -- \\ " \ud800 😀\r\n`],
  ])("%s arrives unchanged", async (_, text) => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await paul.send("marie", text)
    expect(await marie.readTexts()).toEqual([text])
  })

  test("an empty or oversized text is refused, and nothing is cut", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await expect(paul.send("marie", " \n")).rejects.toThrow("empty")
    await expect(paul.send("marie", "x".repeat(MAX_TEXT_BYTES + 1))).rejects.toMatchObject({
      refusal: { code: "too_large", size: 65537, limit: 65536 },
    })
    expect(await marie.readTexts()).toEqual([])
  })

  test("an unknown person or session sends nothing, and the real addresses come back", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await ben.session({ name: "api" })
    await expect(ana.send("bne", "hello")).rejects.toMatchObject({
      refusal: { code: "unknown_address", known: ["ben"] },
    })
    await expect(ana.send("ben/nope", "hello")).rejects.toMatchObject({
      refusal: { code: "unknown_session", handle: "ben", quoted: "ben/api" },
    })
    expect(await relay.query("select id from messages")).toBeNull()
  })

  test("mail written while the relay is away is queued, and goes first when it is back", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    await relay.stop()
    const first = await paul.again().send("marie", "one")
    await paul.again().send("marie", "two")
    expect(showSent(first)).toMatch(/^queued id=\w+ for marie\. It has not left this machine/)
    expect(await paul.again().statusOf(first.id)).toBe("queued")

    await relay.start()
    await Promise.all([paul.again().parts.connection.connect(), paul.again().send("marie", "three")])
    expect(await marie.again().readTexts()).toEqual(["one", "two", "three"])
    expect(readdirSync(join(paul.home, "outbox"))).toEqual([])
  })

  test("a session flushes the outbox by itself when the relay returns", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const [pauls, maries] = [await paul.session(), await marie.session()]
    await relay.stop()
    expect(await pauls.use("send", { to: "marie", text: "later" })).toContain("queued")
    await relay.start()
    await expect.poll(() => maries.notices).toHaveLength(1)
    expect(await maries.use("read")).toContain("later")
  })

  test("a link cut between the commit and the acknowledgement gives one message", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    relay.wire.toClient = (frame, { answers, cut }) => (answers === "send" ? (cut() ?? []) : [frame])
    const sent = await ana.send("ben", "once")
    expect(sent).toMatchObject({ status: "queued", unconfirmed: true })

    relay.wire.toClient = (frame) => [frame]
    expect(await ana.statusOf(sent.id)).toBe("stored")
    expect(readdirSync(join(ana.home, "outbox"))).toEqual([])
    expect(await ben.readTexts()).toEqual(["once"])
  })

  test("queued mail that the relay refuses, or that was damaged, is kept, reported, and blocks nothing", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    await relay.stop()
    const offline = paul.again()
    const refused = await offline.send("ben", "too late")
    await offline.send("marie", "behind it")
    writeFileSync(join(paul.home, "outbox", "000000000000001-torn.json"), '{"format":1,"envel')
    await relay.start()
    await ben.again().account.peers.unpair("paul", async () => {})

    const news: string[] = []
    offline.account.on("news", (line) => news.push(showNews(line)))
    expect((await offline.account.messages.receipts(refused.id)).messages[0]?.recipients).toMatchObject([
      { status: "refused" },
    ])
    expect(news.join("\n")).toMatch(new RegExp(`torn.json.damaged.*id=${refused.id} was refused`, "s"))
    expect(await marie.again().readTexts()).toEqual(["behind it"])
  })

  test("the send limit says when to retry, spares others, and does not count a repeat", async () => {
    const relay = await newRelay({ sendsPerMinute: 3 })
    const { paul, marie } = await relay.paired("paul", "marie")
    await paul.send("marie", "one")
    relay.wire.toClient = (frame, { answers, cut }) => (answers === "send" ? (cut() ?? []) : [frame])
    await paul.send("marie", "two")
    relay.wire.toClient = (frame) => [frame]
    await paul.send("marie", "three")

    await expect(paul.send("marie", "four")).rejects.toMatchObject({
      refusal: { code: "rate_limited", perMinute: 3, retryAfterMs: expect.any(Number) },
    })
    expect(await marie.send("paul", "mine")).toMatchObject({ status: "stored" })
    expect(await marie.readTexts()).toEqual(["one", "two", "three"])
  })

  test("a read whose acknowledgement is lost is not shown again", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const { id } = await paul.send("marie", "once")
    const [received] = await marie.peek()
    await marie.account.close()
    await marie.parts.inbox.consume([received.delivery])
    expect(await paul.statusOf(id)).toBe("stored")

    expect(await marie.again().readTexts()).toEqual([])
    await expect.poll(() => paul.statusOf(id)).toBe("read")
  })

  test("a receipt never goes backwards, and only the recipient moves it", async () => {
    const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    const { id } = await paul.send("marie", "hello")
    const deliveries = [`${id}.0`]
    await ben.parts.connection.request("mail.mark", { deliveries, status: "read" })
    await expect(ben.parts.inbox.get(id)).rejects.toThrow("unknown_message")
    await expect(ben.statusOf(id)).rejects.toThrow("unknown_message")
    expect(await paul.statusOf(id)).toBe("stored")

    await marie.readTexts()
    await marie.parts.inbox.noticed(deliveries)
    expect(await paul.statusOf(id)).toBe("read")
  })

  test("the database and the log hold no text, repository, branch or session name", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const folder = repository("heron", "git@example.com:osprey/heron.git", "kestrel-fix")
    const maries = await marie.session({ folder, name: "pelican" })
    const pauls = await new Person(paul.home).session({ folder, name: "albatross" })
    await pauls.use("send", { to: "marie/pelican", text: "flamingo", thread: "cormorant", from_agent: "sandpiper" })
    expect(await maries.use("read")).toMatch(/albatross.*osprey\/heron.*kestrel-fix.*flamingo/s)

    const stored = (await relay.dump()) + relay.log
    const decoded = stored.match(/[\w-]{16,}/g)?.map((part) => Buffer.from(part, "base64url").toString("latin1"))
    expect(decoded?.join()).toContain('"handle":"marie"')
    expect(stored + decoded).not.toMatch(/heron|osprey|kestrel|pelican|albatross|flamingo|cormorant|sandpiper/)
  })
})
