import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { reconnect } from "@crosstalk/client"
import { DAY_MS, parseLink } from "@crosstalk/protocol"
import { restoreBackup } from "@crosstalk/relay"
import { showNews } from "@crosstalk/text"
import { expect, test } from "vitest"
import { downloadSlice } from "../../packages/client/src/messages/transfer.ts"
import { secondMachine } from "../support/devices.ts"
import { idIn } from "../support/mcp.ts"
import { Person } from "../support/person.ts"
import { onEachDatabase, type TestRelay } from "../support/relay.ts"
import { gather, joinBy, yes } from "../support/rooms.ts"
import { scratchFolder } from "../support/scratch.ts"

async function backupBy(admin: Person) {
  const path = join(scratchFolder("backups"), "relay.backup")
  await admin.again().account.admin.backUp(path, () => {})
  return path
}

async function restore(relay: TestRelay, path: string) {
  await relay.stop()
  await relay.empty()
  await restoreBackup(relay.database.orm, path)
  await relay.start()
}

onEachDatabase((newRelay) => {
  test("only an admin sees, admits, promotes, removes and backs up", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    const key = "A".repeat(43)
    const requests = {
      "admin.people": {},
      "admin.promote": { handle: "marie" },
      "admin.remove": { handle: "paul" },
      "admin.invite": { key, days: 1 },
      "admin.backup": { offset: 0 },
    }
    for (const [type, params] of Object.entries(requests))
      await expect(marie.parts.connection.request(type, params)).rejects.toThrow("not_admin")

    const ben = await Person.join((await paul.account.admin.invite(undefined, yes)).link, "ben")
    expect(await ben.peers()).toEqual([])
    await paul.account.admin.promote("@Marie", yes)
    await expect(marie.account.admin.remove("marie", yes)).rejects.toThrow("own_removal")
    expect(await marie.account.admin.people()).toMatchObject([
      { handle: "paul", admin: true, inviter: null },
      { handle: "marie", admin: true, inviter: "paul", client: expect.stringMatching(/^\d/) },
      { handle: "ben", admin: false },
    ])
  })

  test("a relay started with --new-admin lets its operator back in", async () => {
    const relay = await newRelay()
    await relay.paired("paul")
    await relay.stop()
    relay.options.newAdmin = true
    await relay.start()
    expect(await (await Person.join(relay.adminLink, "operator")).account.admin.people()).toHaveLength(2)
  })

  test("a removal closes sockets, ends links, returns open work, and is signed into rooms by their admins", async () => {
    const { paul, marie, eve } = await (await newRelay()).paired("paul", "marie", "eve")
    await eve.account.peers.useLink(parseLink(await marie.invite()), yes)
    await gather("beta", marie, [paul, eve])
    const link = await eve.invite()
    const [eves, pauls] = [await eve.session(), await paul.session()]
    const handoff = idIn(await pauls.use("handoff", { to: "#beta", goal: "ship it" }))
    await eve.account.messages.answer({ messageId: handoff, outcome: "accept", consent: yes })
    const asking = pauls.use("ask", { to: "eve", text: "there?" })
    await expect.poll(() => eves.use("read")).toContain("there?")
    await marie.account.close()

    await paul.account.admin.remove("eve", yes)
    expect(await asking).toContain("removed from the relay")
    await expect.poll(async () => (await eves.call("read")).text).toContain("An admin removed you")
    await expect(Person.join(link, "eve2")).rejects.toThrow("link_revoked")
    expect((await paul.account.messages.receipts(handoff)).messages[0].state).toBe("open")
    expect(await paul.send("#beta", "without eve")).toMatchObject({ reached: 1 })
    await expect(paul.send("eve", "x")).rejects.toThrow("unknown_address")

    const back = marie.again()
    const news: string[] = []
    back.account.on("news", (line) => news.push(showNews(line)))
    expect(await back.account.rooms.list()).toMatchObject([{ members: ["marie", "paul"] }])
    expect(news).toEqual([expect.stringContaining("eve was removed from the relay")])
    await eve.again().account.devices.leave(true, yes)
  })

  test("a replacement takes the handle and inherits nothing", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await paul.send("marie", "for the old laptop")
    const { link } = await paul.account.admin.invite("marie", yes)
    await expect(marie.again().readTexts()).rejects.toThrow("person_removed")
    await expect(Person.join(await paul.invite(), "marie")).rejects.toThrow("handle_taken")

    const fresh = await Person.join(link, "Marie Curie")
    expect([fresh.account.handle, await fresh.readTexts(), await fresh.peers()]).toEqual(["marie", [], []])
    await fresh.account.peers.useLink(parseLink(await paul.invite()), yes)
    await paul.again().send("marie", "welcome back")
    expect(await fresh.readTexts()).toEqual(["welcome back"])
  })

  test("after a restore from an older backup, senders resend and clients hand back their newer logs", async () => {
    const relay = await newRelay()
    const { paul, marie, eve } = await relay.paired("paul", "marie", "eve")
    await gather("beta", paul, [marie, eve])
    const stolen = await secondMachine(marie, "stolen")
    const unused = await paul.invite()
    await paul.send("marie", "old and read")
    await paul.send("eve", "old and waiting")
    const backup = await backupBy(paul)

    await marie.readTexts()
    await paul.account.rooms.remove("beta", "eve")
    await marie.account.devices.remove("stolen", yes)
    await marie.account.attention.mute("paul")
    const ben = await joinBy(await paul.invite({ room: "beta" }), "ben")
    await paul.parts.contacts.sync()
    await paul.send("marie", "new and read")
    await marie.readTexts()
    const { id } = await paul.send("#beta", "new and waiting", { slices: [{ kind: "text", content: "attached" }] })
    await ben.send("paul", "from a newcomer")
    await restore(relay, backup)

    for (const person of [ben, paul, marie]) await person.again().parts.connection.connect()
    expect(await marie.again().readTexts()).toEqual(["new and waiting"])
    expect(await eve.again().readTexts()).toEqual(["old and waiting"])
    expect(await paul.again().readTexts()).toEqual(["from a newcomer"])
    const { account, parts } = ben.again()
    expect(String((await downloadSlice(parts.connection, (await parts.inbox.get(id)).message, 0)).data)).toBe(
      "attached",
    )
    expect(await account.rooms.list()).toMatchObject([{ members: ["paul", "marie", "ben"] }])
    expect(await paul.again().send("marie", "muted still")).toMatchObject({ landing: "held" })
    await expect(stolen.again().peek()).rejects.toThrow("device_removed")
    await expect(Person.join(unused, "late")).rejects.toThrow("link_revoked")
    expect(await relay.query("select id from messages where kind = 'message'")).toHaveLength(6)
  })

  test("a restore does not reopen finished work, repeat a post, or lock out a replacement", async () => {
    const relay = await newRelay()
    const { paul, marie, eve, ben } = await relay.paired("paul", "marie", "eve", "ben")
    await gather("beta", paul, [eve, marie])
    const backup = await backupBy(paul)

    const asker = await paul.session()
    const id = idIn(await asker.use("handoff", { to: "marie", goal: "finish it", slices: [] }))
    await asker.close()
    await paul.send("#beta", "post")
    expect(await marie.readTexts()).toEqual(["finish it", "post"])
    for (const outcome of ["accept", "done"])
      await marie.account.messages.answer({ messageId: id, outcome, consent: yes })
    await paul.account.rooms.remove("beta", "eve")
    const newBen = await Person.join((await paul.account.admin.invite("ben", yes)).link, "ben")
    await newBen.account.peers.useLink(parseLink(await marie.invite()), yes)
    await marie.parts.contacts.sync()
    await restore(relay, backup)

    await marie.again().send("paul", "first back")
    await paul.again().send("marie", "later")
    expect((await paul.again().account.messages.receipts(id)).messages).toMatchObject([{ state: "done" }])
    expect(await marie.again().readTexts()).toEqual(["later"])
    expect(await newBen.again().send("marie", "back")).toMatchObject({ status: "stored" })
    await expect(ben.again().peek()).rejects.toThrow("removed")
  })

  test("a backup that is damaged, cut short or too new restores nothing, and neither does one into a used database", async () => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul", "marie")
    const path = await backupBy(paul)
    const text = readFileSync(path, "utf8")
    await expect(restoreBackup(relay.database.orm, path)).rejects.toThrow("already joined")
    await relay.stop()
    await relay.empty()
    const spoilt = [
      [text.replace('"handle":"marie"', '"handle":"maria"'), "damaged or cut short"],
      [text.slice(0, text.lastIndexOf("{")), "damaged or cut short"],
      [text.replace('"schema":', '"schema":9'), "newer crosstalk"],
      ["hello", "not a crosstalk backup"],
    ]
    for (const [content, problem] of spoilt) {
      writeFileSync(path, content)
      await expect(restoreBackup(relay.database.orm, path)).rejects.toThrow(problem)
      expect(await relay.query("select id from people")).toBeNull()
    }
    writeFileSync(path, `\ufeff${text.replaceAll("\n", "\r\n")}`)
    await restoreBackup(relay.database.orm, path)
    expect(await relay.query("select id from people")).toHaveLength(2)
  })

  test("a client follows a relay that has moved, with its outbox, and no other relay", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const session = await marie.session()
    await relay.stop()
    await paul.again().send("marie", "queued")
    const moved = await relay.replica()

    moved.wire.toClient = (frame) => [frame.event === "hello" ? { ...frame, relay: "0".repeat(16) } : frame]
    await expect(reconnect(paul.home, moved.wire.url)).rejects.toThrow("wrong_relay")
    moved.wire.toClient = (frame) => [frame]
    for (const { home } of [paul, marie]) await reconnect(home, ` ${moved.wire.url}/ `)
    await paul.again().peers()
    expect(await session.use("read")).toContain("queued")
  })

  test("a backlog of old mail expires whole, even where many messages share one instant", async () => {
    const relay = await newRelay({ upkeepMs: 200, env: { CROSSTALK_RETENTION_DAYS: "10" } })
    await relay.query(`
      insert into messages (id, format, sender, kind, body, stored_at)
      select n::text, 1, 'someone', 'message', 'sealed', now() - (n / 700) * interval '1 minute'
      from generate_series(1, 1600) n returning 1`)
    relay.passTime(11 * DAY_MS)
    await expect
      .poll(() => relay.query("select count(*)::int, max(body) as body from messages"))
      .toEqual([{ count: 1600, body: "" }])
  })

  test("old mail expires, read or not, its sender sees that, and in the end nothing is left of it", async () => {
    const relay = await newRelay({ upkeepMs: 2000, env: { CROSSTALK_RETENTION_DAYS: "10" } })
    const { paul, marie } = await relay.paired("paul", "marie")
    const read = await paul.send("marie", "read")
    await marie.readTexts()
    const id = idIn(
      await (await paul.session()).use("ask", {
        to: "marie",
        text: "unread",
        slices: [{ kind: "text", content: "x" }],
      }),
    )
    relay.passTime(10 * DAY_MS)
    await paul.send("marie", "recent")

    await expect
      .poll(async () => (await paul.account.messages.receipts(id)).messages)
      .toMatchObject([{ state: "expired", recipients: [{ status: "expired" }] }])
    expect([await paul.statusOf(read.id), await marie.readTexts()]).toEqual(["read", ["recent"]])
    await expect(marie.parts.inbox.get(read.id)).rejects.toThrow("unknown_message")
    expect(
      await relay.query("select id from messages where body <> '' union all select message from slice_chunks"),
    ).toHaveLength(1)
    relay.passTime(30 * DAY_MS)
    await expect
      .poll(() =>
        relay.query("select id from messages union all select id from deliveries union all select id from items"),
      )
      .toHaveLength(2)
  })
})
