import { entryHash } from "@crosstalk/protocol"
import { showNews } from "@crosstalk/text"
import { expect, test } from "vitest"
import { onEachDatabase } from "../support/relay.ts"
import { gather } from "../support/rooms.ts"
import * as future from "./future.ts"

onEachDatabase((newRelay) => {
  test("entries that may be skipped are stored by the relay, and change nothing", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await gather("beta", paul, [marie])
    const { connection, contacts } = paul.parts
    const [{ id: room }] = contacts.rooms.all()
    await connection.request("room.append", { room, entry: await future.roomEntry(paul, { skippable: true }) })
    const byAnother = await future.personEntry(paul, { skippable: true }, marie)
    await expect(connection.request("log.append", { entry: byAnother })).rejects.toThrow("bad_log_entry")
    const entry = await future.personEntry(paul, { skippable: true, v: 2 })
    await connection.request("log.append", { entry })
    await contacts.sync()
    expect(contacts.head).toBe(entryHash(entry))

    await paul.invite()
    await paul.send("#beta", "still here")
    expect(await marie.readTexts()).toEqual(["still here"])
    await marie.again().send("paul", "good")
    expect(await paul.readTexts()).toEqual(["good"])
  })

  test("the relay refuses an entry that it neither knows nor may skip", async () => {
    const { paul } = await (await newRelay()).paired("paul")
    await gather("beta", paul, [])
    const { connection, contacts } = paul.parts
    const [{ id: room }] = contacts.rooms.all()
    await expect(connection.request("log.append", { entry: await future.personEntry(paul) })).rejects.toThrow(
      "relay_too_old",
    )
    await expect(connection.request("room.append", { room, entry: await future.roomEntry(paul) })).rejects.toThrow(
      "relay_too_old",
    )
  })

  test("a client stops at such an entry, asks for an upgrade, and keeps the mail behind it", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    await gather("beta", paul, [marie, ben])
    const news = []
    marie.account.on("news", (line) => news.push(showNews(line)))
    await paul.send("marie", "before")
    const entry = await future.personEntry(paul)
    await future.store(relay, "people", paul.id, entry)
    const id = await future.send(paul, marie, { inner: { head: entryHash(entry) } })

    expect(await marie.readTexts()).toEqual(["before"])
    await marie.parts.contacts.sync()
    expect([await paul.statusOf(id), (await marie.account.messages.leftUnread()).newer]).toEqual(["stored", 1])
    expect(news).toEqual(Array(2).fill(expect.stringContaining("needs crosstalk 9.1.0")))
    await expect(marie.send("paul", "hello")).rejects.toMatchObject({
      refusal: { code: "upgrade_needed", needs: "9.1.0" },
    })
    expect(await marie.send("#beta", "for the rest")).toMatchObject({ withheld: ["paul"] })
    expect(await ben.readTexts()).toEqual(["for the rest"])

    // An ordinary room entry, signed at a head that Marie cannot reach.
    const [{ id: room }] = marie.parts.contacts.rooms.all()
    const change = { by: paul.id, head: entryHash(entry), action: { op: "leave" } }
    await future.store(relay, "rooms", room, await future.roomEntry(paul, { change }))
    await expect(marie.again().send("#beta", "hello")).rejects.toMatchObject({
      refusal: { code: "upgrade_needed", needs: "9.1.0" },
    })
  })

  test("it stops there too in a log that a later release saved in the same home", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    const entries = [...paul.parts.contacts.me.entries, await future.personEntry(paul)]
    marie.parts.contacts.people.files.write(paul.id, { entries })
    await expect(marie.again().send("paul", "hello")).rejects.toMatchObject({
      refusal: { code: "upgrade_needed", needs: "9.1.0" },
    })
  })

  test("an unknown entry that an outsider signed is a fork, and no reason to upgrade", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    await future.store(relay, "people", paul.id, await future.personEntry(paul, {}, marie))
    await expect(marie.again().send("paul", "hello")).rejects.toThrow("log_forked")
  })

  test("unknown attention rules are kept when the others change, and a later format is not replaced", async () => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul", "marie")
    const quiet = { from: 0, to: 1, timeZone: "UTC", weekends: true }
    const rules = { ...paul.parts.attention.current, quiet, vip: ["marie"] }
    const record = { v: 1, head: paul.parts.contacts.head, version: 1, rules, device: "phone" }
    await paul.parts.connection.request("attention.set", { signed: await future.signed(paul, "attention", record) })
    await paul.again().account.refresh()
    await paul.again().account.attention.mute("marie")
    const [{ signed }] = await relay.query("select signed from attention")
    const stored = JSON.parse(Buffer.from(signed.split(".")[1], "base64url").toString())
    expect(stored).toMatchObject({ version: 2, device: "phone", rules: { quiet, vip: ["marie"] } })
    expect(Object.keys(stored.rules.muted)).toHaveLength(1)

    const newer = await future.signed(paul, "attention", { ...record, v: 2, version: 3, rules: [] })
    await relay.query(`update attention set signed = '${newer}', version = 3 returning 1`)
    await expect(paul.again().account.attention.focus()).rejects.toMatchObject({
      refusal: { code: "upgrade_needed", needs: "9.1.0" },
    })
  })
})
