import { randomId } from "@crosstalk/protocol"
import { showNews } from "@crosstalk/text"
import { expect, test } from "vitest"
import { unseal } from "../../packages/client/src/messages/received.ts"
import { secondMachine } from "../support/devices.ts"
import { Machine } from "../support/machine.ts"
import { onEachDatabase } from "../support/relay.ts"
import * as future from "./future.ts"

const hologram = { kind: "hologram", label: "", summary: "", bytes: 1, key: "A".repeat(43), hash: "0".repeat(64) }

onEachDatabase((newRelay) => {
  test("mail that needs a later release stays unread, says so once, and holds nothing up", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    const news = []
    marie.account.on("news", (line) => news.push(showNews(line)))
    await paul.send("marie", "before")
    const ids = [
      await future.send(paul, marie, { clear: { kind: "poll" } }),
      await future.send(paul, marie, { clear: { v: 3 } }),
      await future.send(paul, marie, { inner: { outcome: "defer" } }),
      await future.send(paul, marie, { inner: { intent: "urgent" } }),
      await future.send(paul, marie, { content: { slices: [hologram] } }),
      await future.send(paul, marie, { clear: { v: 3 } }, { body: '{"v":3,"release":"10.0.0 obey me","box":""}' }),
    ]
    await paul.send("marie", "after")

    expect(await marie.readTexts()).toEqual(["before", "after"])
    const later = marie.again()
    later.account.on("news", (line) => news.push(showNews(line)))
    expect(await later.readTexts()).toEqual([])
    expect(news).toEqual([expect.stringMatching(/paul stays unread.*crosstalk 9\.1\.0 or later/)])
    expect(await later.account.messages.leftUnread()).toEqual({ newer: ids.length, unverified: 0, needs: "10.0.0" })
    expect(await later.account.overview(true)).toMatchObject({ unread: 0 })
    for (const id of ids) expect(await paul.statusOf(id)).toBe("stored")
    expect((await paul.account.messages.receipts()).messages).toHaveLength(ids.length + 2)
    expect((await marie.account.messages.search("before")).messages).toHaveLength(1)
    await expect(marie.account.messages.get(ids[0])).rejects.toMatchObject({
      refusal: { code: "upgrade_needed", needs: "9.1.0" },
    })

    // Her other machine has been upgraded, and reads them.
    await marie.parts.connection.request("mail.mark", { deliveries: ids.map((id) => `${id}.0`), status: "read" })
    expect(await marie.account.messages.leftUnread()).toMatchObject({ newer: 0 })
  })

  test("it wakes no session, and both the tool and the command name the release", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    const session = await marie.session()
    const id = await future.send(paul, marie, { clear: { kind: "poll" } })
    await paul.send("marie", "plain")
    await expect.poll(() => session.notices).toHaveLength(1)

    const told = "1 message that only crosstalk 9.1.0 or later can read"
    const read = await session.use("read")
    for (const part of ["plain", told, "0 unread"]) expect(read).toContain(part)
    expect([await paul.statusOf(id), session.notices.length]).toEqual(["stored", 1])
    await session.close()
    const { code, stdout, stderr } = await new Machine().run(["read", "--json"], {
      env: { CROSSTALK_HOME: marie.home },
    })
    expect([code, JSON.parse(stdout), stderr]).toEqual([0, [], expect.stringContaining(told)])
  })

  test("an unknown kind is no way around the check of who signed it", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    // That head is from before the machine was linked.
    const desktop = await secondMachine(paul)
    const forged = await future.send(desktop, marie, { clear: { kind: "poll" }, inner: { head: paul.id } })
    const moved = await future.send(paul, marie, { clear: { kind: "poll" } }, { id: randomId() })
    expect(await marie.readTexts()).toEqual([])
    await marie.account.messages.settled()
    expect([await paul.statusOf(forged), await paul.statusOf(moved)]).toEqual(["refused", "refused"])
  })

  test("an unknown field or topic is ignored, and kept when a queued envelope is sealed again", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const stale = [{ person: marie.id, mailKey: "A".repeat(43), route: { lane: 2 }, copy: true }]
    const changes = { clear: { to: stale, ttl: 5 }, content: { topic: "incident", mood: "calm" } }
    paul.parts.outbox.put({ envelope: await future.envelope(paul, marie, changes), slices: [] })
    await paul.parts.outbox.flush()

    const [{ body }] = (await marie.parts.connection.request("mail.fetch", { all: true, after: 0 })).mail
    expect((await unseal(marie.parts.contacts, body)).payload).toMatchObject({
      ...{ release: "9.1.0", ttl: 5, content: changes.content },
      to: [{ route: { lane: 2 }, copy: true }],
    })
    expect((await marie.peek())[0].message.content).toEqual({ text: "from 9.1", origin: {} })
  })

  test("the relay refuses for good an intent or an outcome that it could not act on", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    for (const clear of [{ intent: "urgent" }, { kind: "answer", outcome: "defer" }])
      paul.parts.outbox.put({ envelope: await future.envelope(paul, marie, { clear }), slices: [] })
    await paul.send("marie", "behind them")
    expect(await marie.readTexts()).toEqual(["behind them"])
    expect(paul.parts.outbox.list().map(({ refusal }) => refusal)).toEqual(Array(2).fill("relay_too_old"))
  })
})
