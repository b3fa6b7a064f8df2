import { parseLink, personRules, randomId, roomRules, sign, signEntry } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { sealToAll } from "../../packages/client/src/identity/sealing.ts"
import { unseal } from "../../packages/client/src/messages/received.ts"
import { Person } from "../support/person.ts"
import { onEachDatabase, type TestRelay } from "../support/relay.ts"
import { gather } from "../support/rooms.ts"

const change = (relay: TestRelay, statement: string) => relay.query(`${statement} returning 1`)

onEachDatabase((newRelay) => {
  test.each([
    ["a spoilt body", "update messages set body = 'AAAA' || body"],
    ["a spoilt key", 'update messages set body = replace(body, \'"ciphertext":"\', \'"ciphertext":"AAAA\')'],
    ["a body that is no JWE", "update messages set body = 'hello'"],
    ["another sender", "update messages set sender = (select id from people where handle = 'ben')"],
    ["another kind", "update messages set kind = 'handoff'"],
    ["a reply target", "update messages set reply_to = '0000000000000000'"],
    ["a raised intent", "update deliveries set intent = 'blocking'"],
  ])("mail with %s is never shown, wakes nobody and blocks nothing", async (_, tampering) => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie", "ben")
    const { id } = await marie.send("paul", "tampered")
    await change(relay, tampering)
    await marie.send("paul", "genuine")

    const session = await paul.session()
    await expect.poll(() => session.notices).toEqual([expect.stringContaining("1 message from marie (1 fyi)")])
    expect(await paul.readTexts()).toEqual(["genuine"])
    await expect
      .poll(() => relay.query(`select status from deliveries where message = '${id}'`))
      .toEqual([{ status: "refused" }])
  })

  test("an envelope that is replayed, under its own id or a new one, is shown once", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const { id } = await paul.send("marie", "deploy now")
    expect(await marie.readTexts()).toEqual(["deploy now"])

    await change(relay, "update deliveries set status = 'stored'")
    const copy = await paul.send("marie", "overwritten")
    await change(
      relay,
      `update messages set body = (select body from messages where id = '${id}') where id = '${copy.id}'`,
    )
    await paul.send("marie", "genuine")
    expect(await marie.again().readTexts()).toEqual(["genuine"])
  })

  test("one's own mail, turned round, is not shown as incoming", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    await paul.send("marie", "mine")
    await change(relay, `update deliveries set recipient = '${paul.id}'`)
    expect([await paul.readTexts(), await marie.readTexts()]).toEqual([[], []])
  })

  test("a peer cannot pass on someone's signed message, or sign in their name", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    await ben.account.peers.useLink(parseLink(await marie.invite()), async () => {})
    await paul.send("ben", "you have my approval")
    const [{ body }] = await relay.query("select body from messages")
    const { payload } = await unseal(ben.parts.contacts, body)
    const mailKey = marie.parts.contacts.me.state.mailKey.publicKey

    for (const [person, signer] of [
      [ben.id, paul],
      [marie.id, ben],
    ] as const) {
      const id = randomId()
      const signed = await sign(
        "message",
        { ...payload, id, to: [{ person, mailKey, route: {} }] },
        signer.parts.contacts.device.signing,
      )
      const to = [{ person: marie.id, mailKey, route: {} }]
      await ben.parts.connection.request("send", {
        v: 1,
        id,
        kind: "message",
        intent: "fyi",
        to,
        body: await sealToAll(signed, [mailKey]),
      })
    }
    await change(relay, `update messages set sender = '${paul.id}'`)
    expect(await marie.readTexts()).toEqual([])
    await marie.parts.inbox.settled()
    expect(
      await relay.query(`select reason from deliveries where recipient = '${marie.id}' order by position`),
    ).toEqual([{ reason: "readdressed" }, { reason: "forged" }])
  })

  test("a relay cannot make two people peers", async () => {
    const relay = await newRelay()
    const { marie, ben } = await relay.paired("paul", "marie", "ben")
    await change(
      relay,
      `insert into pairings (person, peer) values ('${marie.id}', '${ben.id}'), ('${ben.id}', '${marie.id}')`,
    )
    await expect(ben.again().send("marie", "hello")).rejects.toMatchObject({
      refusal: { code: "unknown_address", known: ["paul"] },
    })
  })

  test("a relay cannot add a member or a device, by its tables or by an entry of its own", async () => {
    const relay = await newRelay()
    const { paul, marie, eve } = await relay.paired("paul", "marie", "eve")
    const room = await gather("beta", paul, [marie])
    await change(relay, `insert into room_members values ('${room.id}', '${eve.id}', true, 1, null)`)
    expect(await paul.again().send("#beta", "members only")).toMatchObject({ reached: 1 })

    const { signing } = eve.parts.contacts.device
    const { contacts } = paul.parts
    const forge = async (table: string, log, entry: string) => {
      await change(relay, `insert into log_entries values ('${log.id}', ${log.entries.length}, '${entry}')`)
      await change(relay, `update ${table} set log_length = log_length + 1 where id = '${log.id}'`)
    }
    const invitation = { by: paul.id, head: contacts.head, action: { op: "invite", person: eve.id } }
    await forge(
      "rooms",
      contacts.rooms.get(room.id),
      await signEntry(roomRules, contacts.rooms.get(room.id).tips, invitation, signing),
    )
    await expect(marie.again().send("#beta", "hello")).rejects.toMatchObject({
      refusal: { code: "log_forked", name: "#beta" },
    })

    const device = {
      op: "add_device",
      device: { id: signing.publicKey, boxKey: signing.publicKey, name: "x" },
      wrap: "x",
    }
    await forge("people", contacts.me, await signEntry(personRules, contacts.me.tips, device, signing))
    await expect(marie.again().send("paul", "hello")).rejects.toMatchObject({
      refusal: { code: "log_forked", name: "paul" },
    })
  })

  test("a relay that rolls a log back cannot undo a removal", async () => {
    const relay = await newRelay()
    const { paul, marie, eve } = await relay.paired("paul", "marie", "eve")
    const room = await gather("beta", paul, [marie, eve])
    relay.wire.toClient = (frame, { person }) =>
      person === eve.id && frame.event === "contacts_changed" ? [] : [frame]
    await paul.account.rooms.remove("beta", "eve")
    await change(
      relay,
      `delete from log_entries where log = '${room.id}' and position = (select log_length - 1 from rooms)`,
    )
    await change(relay, "update rooms set log_length = log_length - 1")
    // It will not take the entry back, as an honest relay would.
    relay.wire.toRelay = (frame) =>
      frame.type === "log.handBack" ? { ...frame, params: { ...frame.params, entries: [] } } : frame
    await change(relay, "update room_members set accepted = true, ended_at_length = null")

    expect(await paul.again().send("#beta", "eve is out")).toMatchObject({ reached: 1 })
    const pauls = await paul.session()
    await eve.send("#beta", "am I?")
    expect(await pauls.use("read")).toContain("no longer in a room with you")
    expect(pauls.notices).toEqual([])
  })

  test("a relay cannot put another inviter behind a link", async () => {
    const relay = await newRelay()
    const { paul, ben } = await relay.paired("paul", "ben")
    const link = await paul.invite()
    await change(relay, `update links set inviter = '${ben.id}'`)
    await expect(Person.join(link, "marie")).rejects.toThrow("link_mismatch")
  })

  test("a log that forks stops that one person, and says so", async () => {
    const relay = await newRelay()
    const { paul, ben } = await relay.paired("paul", "marie", "ben")
    relay.wire.toClient = (frame) => {
      for (const contact of frame.result?.people ?? []) if (contact.id === ben.id) contact.tips = ["0".repeat(64)]
      return [frame]
    }
    await expect(paul.again().send("ben", "hello")).rejects.toMatchObject({
      refusal: { code: "log_forked", name: "ben" },
    })
    expect(await paul.again().send("marie", "hello")).toMatchObject({ status: "stored" })
  })

  test.each([
    [{ relay: "0000000000000000" }, { code: "wrong_relay" }],
    [
      { protocol: 3, nonce: null },
      { code: "version_mismatch", upgrade: "client" },
    ],
    [{ protocol: 0 }, { code: "version_mismatch", upgrade: "relay" }],
  ])("a hello with %o is refused", async (changed, refusal) => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul")
    relay.wire.toClient = (frame) => [frame.event === "hello" ? { ...frame, ...changed } : frame]
    await expect(paul.again().peers()).rejects.toMatchObject({ refusal })
  })
})
