import {
  DEFAULT_ATTENTION,
  memberRequests,
  personRules,
  randomId,
  roomRules,
  sign,
  signEntry,
} from "@crosstalk/protocol"
import { expect, onTestFinished, test } from "vitest"
import { offering } from "../support/devices.ts"
import { idIn } from "../support/mcp.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather } from "../support/rooms.ts"

onEachDatabase((newRelay) => {
  test("by no request can someone see or change another's mail, slices, presence or rooms", async () => {
    const relay = await newRelay()
    const { hub, ana, ben, eve } = await relay.paired("hub", "ana", "ben", "eve")
    const room = await gather("beta", hub, [ana, ben])
    const hubs = await hub.session()
    const id = idIn(
      await hubs.use("ask", { to: "ana", text: "private", slices: [{ kind: "text", content: "private" }] }),
    )
    await ana.session()
    await expect.poll(() => hub.statusOf(id)).toBe("noticed")
    const over = new AbortController()
    onTestFinished(() => over.abort())
    ana.account.approvals.request({ tool: "Bash", input: {}, from: "x" }, over.signal).catch(() => {})
    await offering((show) => ana.account.peers.offerPairing(show))
    await expect.poll(() => relay.query("select id from approvals")).not.toBeNull()

    const [{ id: approval, request }] = await relay.query("select * from approvals")
    const [{ id: session, name, card }] = await relay.query(`select * from sessions where person = '${ana.id}'`)
    const [{ body }] = await relay.query(`select body from messages where id = '${id}'`)
    const { me, device } = eve.parts.contacts
    const anas = ana.parts.contacts.me
    const deliveries = [`${id}.0`]
    const chunk = { message: id, slice: 0, chunk: 0 }
    const intoRoom = (action) =>
      signEntry(
        roomRules,
        ana.parts.contacts.rooms.get(room.id).tips,
        { by: eve.id, head: me.tips[0], action },
        device.signing,
      )
    const intoLog = await signEntry(
      personRules,
      anas.tips,
      { op: "pair", peer: eve.id, via: "A".repeat(43) },
      device.signing,
    )
    const toHub = [{ person: hub.id, mailKey: hub.parts.contacts.me.state.mailKey.publicKey, route: {} }]

    const attempts: Record<string, object> = {
      contacts: { have: { [ana.id]: 0, [room.id]: 0 } },
      "log.append": { entry: intoLog },
      "log.handBack": { id: ana.id, room: false, entries: [{ entry: intoLog }] },
      "mail.lost": { ids: [randomId()] },
      "room.append": { room: room.id, entry: await intoRoom({ op: "accept" }) },
      links: {},
      "slot.open": { purpose: "pair" },
      "attention.set": {
        signed: await sign(
          "attention",
          { v: 1, head: anas.tips[0], version: 1, rules: DEFAULT_ATTENTION },
          device.signing,
        ),
      },
      "presence.grant": { grants: [{ peer: ana.id, version: "1", grant: "x" }] },
      "presence.forget": { repos: [name] },
      "footprint.put": { checkout: name, repos: [name], sealed: "x" },
      "footprint.drop": { checkout: name },
      "footprint.list": { repos: [name], have: [] },
      "bot.introduce": { bot: ana.id, grants: [{ about: ana.id, grant: "x" }] },
      "presence.get": { person: ana.id },
      "session.report": {
        id: session,
        name,
        card: "x",
        state: "idle",
        wakeable: true,
        headless: false,
        hidden: false,
        overBudget: [],
      },
      send: {
        v: 1,
        id: randomId(),
        kind: "answer",
        outcome: "answer",
        replyTo: id,
        intent: "fyi",
        to: toHub,
        body: "x",
      },
      receipts: { ids: [id] },
      "mail.fetch": { all: true, after: 0 },
      "mail.history": { open: true },
      "mail.tally": { after: 0, before: 1000, since: 0 },
      "mail.get": { id },
      "mail.unsend": { id },
      "mail.count": {},
      "mail.received": { deliveries },
      "mail.mark": { deliveries, status: "read" },
      "mail.pass": { deliveries },
      follow: { on: true },
      pending: { state: "unread", after: 0 },
      "item.watch": { id },
      "item.unwatch": { id },
      "slice.put": { ...chunk, data: Buffer.alloc(3) },
      "slice.get": chunk,
      "approval.list": {},
      "approval.answer": { id: approval, verdict: "x" },
      "approval.ask": { id: approval, request: "x" },
      "admin.people": {},
      "admin.invite": { key: "A".repeat(43), days: 1, replace: "ana" },
      "admin.promote": { handle: "eve" },
      "admin.remove": { handle: "ana" },
      "admin.backup": { offset: 0 },
    }
    expect(Object.keys(attempts).sort()).toEqual([...Object.keys(memberRequests), "log.handBack"].sort())

    const tables = [
      "people",
      "log_entries",
      "links",
      "pairings",
      "room_members",
      "presence_grants",
      "attention",
      "messages",
      "deliveries",
      "items",
      "slice_chunks",
    ]
    const theirs = () =>
      Promise.all([
        ...tables.map((table) => relay.query(`select * from ${table} t order by t::text`)),
        relay.query(`select id, card from sessions where person = '${ana.id}'`),
        relay.query(`select verdict from approvals where person = '${ana.id}'`),
        relay.query(`select * from slots where owner = '${ana.id}'`),
      ])
    const before = await theirs()
    for (const [type, params] of Object.entries(attempts)) {
      const answer = await eve.parts.connection.request(type, params).catch(({ refusal }) => refusal)
      expect(["malformed_frame", "relay_unavailable"], type).not.toContain(answer.code)
      for (const secret of [
        id,
        body.slice(-60, -10),
        card,
        request,
        room.id,
        ana.id,
        '"data"',
        '"state":"open"',
        '"here":1',
      ]) {
        expect(JSON.stringify(answer), type).not.toContain(secret)
      }
    }
    expect(await theirs()).toEqual(before)
  })
})
