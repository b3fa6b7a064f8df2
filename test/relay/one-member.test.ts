import { randomBytes } from "node:crypto"
import { once } from "node:events"
import { entryHash, KIB, MIB, personRules, randomId, signEntry } from "@crosstalk/protocol"
import { expect, onTestFinished, test } from "vitest"
import WebSocket from "ws"
import { Flooder, type FloodSocket, LARGEST_BODY, sessionReport } from "../support/flooder.ts"
import { onEachDatabase, type TestRelay, type TestRelayOptions } from "../support/relay.ts"
import { frameIn } from "../support/wire.ts"

const TOKEN = "0123456789abcdef"

/** Eve floods. Paul, the admin, is a peer of hers and of Marie's. */
async function scene(newRelay: (options?: TestRelayOptions) => Promise<TestRelay>, env = {}) {
  const relay = await newRelay({ env: { CROSSTALK_METRICS_TOKEN: TOKEN, ...env } })
  const people = await relay.paired("paul", "marie", "eve")
  // Everyone's share is whole again, however long a slow machine took to pair them.
  await relay.stop()
  await relay.start()
  const [paul, marie] = [people.paul.again(), people.marie.again()]
  await Promise.all([paul, marie].map(({ parts }) => parts.connection.connect()))
  const flooderOf = ({ parts }) => {
    const flooder = new Flooder(relay.wire.target, parts)
    onTestFinished(() => flooder.stop())
    return flooder
  }
  return {
    paul,
    eve: people.eve,
    relay,
    flooderOf,
    flooder: flooderOf(people.eve),
    async othersCarryOn() {
      await paul.send("marie", "hello")
      expect(await marie.readTexts()).toEqual(["hello"])
    },
    async unsentMib() {
      const page = await fetch(`${relay.wire.target}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } })
      return Number(/^crosstalk_unsent_bytes (\d+)/m.exec(await page.text())?.[1]) / MIB
    },
  }
}

const offered = ({ events }: FloodSocket): string[] =>
  events.flatMap(({ mail = [] }) => mail.map(({ delivery }) => delivery))

const repeat = <Value>(count: number, make: (index: number) => Promise<Value>): Promise<Value[]> =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)))

onEachDatabase(
  (newRelay) => {
    test("replies that nobody reads are bounded over all of a person's sockets, and come once they are read", async () => {
      const { flooder, unsentMib, othersCarryOn } = await scene(newRelay)
      const sockets = await flooder.logins(10)
      await sockets[0].request("send", flooder.envelope(LARGEST_BODY, [{}]))
      for (const { socket } of sockets) socket.pause()
      const replies = repeat(100, (index) => sockets[index % 10].request("mail.fetch", { all: true, after: 0 }))
      await expect.poll(unsentMib).toBeGreaterThan(15)
      for (let round = 0; round < 10; round++) await othersCarryOn()
      expect(await unsentMib()).toBeLessThan(23)

      for (const { socket } of sockets) socket.resume()
      expect((await replies).map(({ result }) => result.mail.length)).toEqual(Array(100).fill(1))
    })

    test("offers that nobody reads are bounded too, even if they are confirmed blind", async () => {
      const { flooder, unsentMib, othersCarryOn } = await scene(newRelay)
      const [sender, ...sessions] = await flooder.logins(5)
      const reports = sessions.map(() => sessionReport())
      await Promise.all(sessions.map((session, index) => session.request("session.report", reports[index])))
      for (const { socket } of sessions) socket.pause()
      const routes = reports.map(({ name }) => ({ anchor: "name" as const, session: name }))
      const sent: string[] = []
      const confirm = () => {
        for (const [slot, session] of sessions.entries())
          session.request("mail.received", { deliveries: sent.map((id) => `${id}.${slot}`) })
      }
      while (sent.length < 14) {
        sent.push((await sender.request("send", flooder.envelope(LARGEST_BODY, routes))).result.id)
        confirm()
      }
      await othersCarryOn()
      expect(await unsentMib()).toBeLessThan(18)

      for (const { socket } of sessions) socket.on("message", (data) => data.length > KIB && confirm()).resume()
      await expect.poll(() => sessions.map((session) => offered(session).length)).toEqual([14, 14, 14, 14])
    })

    test("unfinished frames, floods of pings and frames of tiny values are cut short", async () => {
      const { flooder, othersCarryOn } = await scene(newRelay)
      const [pinger, parser, ...sockets] = await flooder.logins(26)
      parser.socket.send(JSON.stringify({ ref: 9, type: "links", params: { padding: Array(60_000).fill({}) } }))
      expect(String((await once(parser.socket, "message"))[0])).toContain("malformed_frame")
      for (let count = 0; count < 5000; count++) pinger.socket.ping()
      await once(pinger.socket, "close")

      for (const { socket } of sockets) socket.send(LARGEST_BODY, { fin: false })
      await expect
        .poll(() => sockets.filter(({ socket }) => socket.readyState === WebSocket.OPEN).length)
        .toBeLessThan(17)
      await othersCarryOn()
    })

    test("past their share of the relay's time, a person waits while others work, and is answered in the end", async () => {
      const { flooder, othersCarryOn } = await scene(newRelay)
      const socket = await flooder.login()
      // Each is reckoned at two seconds.
      for (const _ of [1, 2]) await othersCarryOn().then(() => socket.request("send", flooder.envelope(LARGEST_BODY)))
      const order: string[] = []
      const waiting = socket.request("mail.count", {}).finally(() => order.push("eve"))
      for (const _ of [1, 2]) await othersCarryOn().then(() => order.push("others"))
      expect((await waiting).result).toMatchObject({ here: 400 })
      expect(order).toEqual(["others", "others", "eve"])
    })

    test("a person's endless changes make their peers look again only now and then", async () => {
      const { relay, flooder, flooderOf, paul, eve } = await scene(newRelay)
      const others = Array.from({ length: 199 }, (_, index) => index.toString(16).padStart(64, "0"))
      await relay.query(`
        insert into people (id, handle, mail_key, log_length, admin, link, joined_at)
        select id, id, '', 0, false, '', now() from unnest('{${others}}'::text[]) id returning 1`)
      await relay.query(`insert into pairings select '${eve.id}', id from people where link = '' returning 1`)
      const [pauls, eves] = [await flooderOf(paul).login(), await flooder.login()]
      const grants = [paul.id, ...others].map((peer) => ({ peer, version: "1", grant: "a.b.c" }))
      await repeat(20, () => eves.request("presence.grant", { grants }))
      await pauls.request("mail.count", {})
      const told = pauls.events.filter(({ event }) => event === "contacts_changed").length
      expect(told).toBeGreaterThanOrEqual(3)
      expect(told).toBeLessThan(10)
    })

    test("waiting asks, used codes and backups each end in a refusal that names the limit", async () => {
      const { relay, flooderOf, paul } = await scene(newRelay)
      const [socket, ...others] = await flooderOf(paul).logins(3)
      const watches = await repeat(1025, () => socket.request("item.watch", { id: randomId() }))
      expect(watches.flatMap(({ refusal }) => refusal ?? [])).toEqual([
        { code: "too_many", what: "waiting asks", limit: 1024 },
      ])

      await relay.query(`
        insert into slots (slot, purpose, owner, host, guest, expires_at)
        select n, 'pair', '${paul.id}', 'h', 'g', now() + '1 hour' from generate_series(1, 50) n returning 1`)
      expect((await socket.request("slot.open", { purpose: "pair" })).refusal).toMatchObject({
        what: "codes",
        limit: 50,
      })

      for (const other of others) await other.request("admin.backup", { offset: 0 })
      expect((await socket.request("admin.backup", { offset: 0 })).refusal).toMatchObject({ what: "backups", limit: 2 })
    })
  },
  ["embedded"],
)

onEachDatabase((newRelay) => {
  test("a session is offered only the newest 1,000 from each sender, so that one sender hides no other", async () => {
    const { flooder, paul } = await scene(newRelay)
    const { id: oldest } = await paul.send("eve", "before the flood")
    const session = await flooder.login()
    const ids: string[] = []
    while (ids.length < 6) ids.push((await session.request("send", flooder.envelope("x"))).result.id)
    session.socket.on("message", (data, binary) => {
      const deliveries = frameIn(data, binary).mail?.map(({ delivery }) => delivery)
      if (deliveries) session.request("mail.received", { deliveries })
    })
    await session.request("session.report", sessionReport())
    await expect.poll(() => session.events.at(-1)).toMatchObject({ event: "offer", more: false })
    expect(offered(session)).toHaveLength(1001)
    expect(new Set(offered(session).map((delivery) => delivery.slice(0, 16)))).toEqual(
      new Set([oldest, ...ids.slice(1)]),
    )
    expect((await session.request("mail.count", {})).result).toMatchObject({ here: 1201 })
  })

  test("only a person's latest closed sessions are kept, and fewer are shown", async () => {
    const { relay, flooder, flooderOf, paul, eve } = await scene(newRelay)
    const [live, closing] = await flooder.logins(2)
    const [liveReport, closingReport] = [sessionReport(), sessionReport()]
    await live.request("session.report", liveReport)
    await relay.query(`
      insert into sessions (person, name, id, device, connection, state, wakeable, headless, hidden, over_budget, card, seen_at, lease_until)
      select person, n::text, n::text, device, '', state, true, false, false, '{}', card, seen_at - n * interval '1 s', seen_at - interval '1 s'
      from sessions, generate_series(1, 600) n returning 1`)
    await closing.request("session.report", closingReport)
    closing.socket.close(1000)
    await expect.poll(() => relay.query("select 1 from sessions")).toHaveLength(1 + 256)

    const { result } = await (await flooderOf(paul).login()).request("presence.get", { person: eve.id })
    const shown = result.people[0].sessions.map(({ id }) => id)
    expect(shown).toHaveLength(1 + 64)
    expect(shown).toEqual(expect.arrayContaining([liveReport.id, closingReport.id, "63"]))
  })

  test("permission prompts stay under the smallest quota, and one that is there can still be renewed", async () => {
    const { relay, flooder } = await scene(newRelay)
    const socket = await flooder.login()
    const ask = (request: string, id = randomId()) => socket.request("approval.ask", { id, request })
    const first = randomId()
    await ask("x", first)
    await repeat(20, () => ask("x".repeat(32 * KIB)))
    await repeat(40, () => ask("x"))
    const [{ rows, bytes }] = await relay.query("select count(*) as rows, sum(length(request)) as bytes from approvals")
    // Requests that run at once can overshoot a little.
    expect(rows).toBeLessThan(54)
    expect(bytes).toBeLessThan(640 * KIB)
    expect((await ask("x")).refusal).toMatchObject({ code: "too_many", what: "permission prompts" })
    expect(await ask("x", first)).toHaveProperty("result")

    relay.passTime(11_000)
    expect(await ask("x")).toHaveProperty("result")
    expect(await relay.query("select 1 from approvals")).toHaveLength(1)
  })

  test("logs come a page at a time, and a client that lacks many still gets them whole", async () => {
    const { relay, flooder, paul, eve } = await scene(newRelay)
    const { me, device } = eve.parts.contacts
    const entries = [...me.entries]
    while (entries.length < 900) {
      const change = { op: "link" as const, key: randomBytes(32).toString("base64url"), uses: 1, days: 1 }
      entries.push(await signEntry(personRules, [entryHash(entries.at(-1))], change, device.signing))
    }
    await relay.query(`
      insert into log_entries (log, position, entry)
      select '${eve.id}', n - 1, entry from unnest('{${entries}}'::text[]) with ordinality as given(entry, n)
      on conflict do nothing returning 1`)
    await relay.query(`update people set log_length = 900 where id = '${eve.id}' returning 1`)

    const { result } = await (await flooder.login()).request("contacts", { have: {} })
    expect(result.people.flatMap((log) => log.entries)).toHaveLength(400)
    await paul.parts.contacts.sync()
    expect(paul.parts.contacts.get(eve.id).entries).toHaveLength(900)
  })

  test("a tiny message to many uses up stored bytes for each of them", async () => {
    const { flooder } = await scene(newRelay, { CROSSTALK_STORED_MIB_PER_PERSON: "1" })
    const socket = await flooder.login()
    const outcomes: string[] = []
    while (outcomes.length < 12)
      outcomes.push((await socket.request("send", flooder.envelope("x"))).refusal?.code ?? "stored")
    expect(outcomes.slice(0, 9)).toEqual(Array(9).fill("stored"))
    expect(outcomes.at(-1)).toBe("storage_full")
  })
})
