import { existsSync, readdirSync } from "node:fs"
import { linkThisDevice } from "@crosstalk/client/codes"
import { CODE_LIFETIME_MS, MAX_DEVICES } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { parseCode } from "../../packages/client/src/codes/code.ts"
import { joinMeeting } from "../../packages/client/src/codes/meeting.ts"
import { devicesOf } from "../../packages/client/src/devices/devices.ts"
import { unseal } from "../../packages/client/src/messages/received.ts"
import { offering, secondMachine } from "../support/devices.ts"
import { idIn } from "../support/mcp.ts"
import { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { scratchFolder } from "../support/scratch.ts"

onEachDatabase((newRelay) => {
  test("a spoken code pairs two people, typed with spaces and capitals, and the relay never sees it", async () => {
    const relay = await newRelay()
    const { marie, ben } = await relay.paired("paul", "marie", "ben")
    const { code, done } = await offering((show) => marie.account.peers.offerPairing(show))
    expect(await ben.account.peers.pair(` ${code.toUpperCase().replaceAll("-", "  ")}.\r\n`)).toBe("marie")
    expect(await done).toBe("ben")
    await ben.send("marie", "hello")
    expect(await marie.readTexts()).toEqual(["hello"])
    expect(await relay.dump()).not.toContain(code.replace(/^\d+-/, ""))
  })

  test("a wrong code says so on both sides and is spent, and an expired one says so too", async () => {
    const relay = await newRelay()
    const { marie, ben } = await relay.paired("paul", "marie", "ben")
    const wrong = await offering((show) => marie.account.peers.offerPairing(show))
    await expect(ben.account.peers.pair(`${wrong.code}s`)).rejects.toThrow("code_wrong")
    await expect(wrong.done).rejects.toThrow("code_wrong")
    await expect(ben.account.peers.pair(wrong.code)).rejects.toThrow("code_unknown")

    const late = await offering((show) => marie.account.peers.offerPairing(show))
    relay.passTime(CODE_LIFETIME_MS)
    await expect(ben.account.peers.pair(late.code)).rejects.toThrow("code_unknown")
    await expect(late.done).rejects.toThrow("code_expired")
    expect(await ben.peers()).toHaveLength(1)
  })

  test("a code for pairing cannot link a device, even if the relay says that it can", async () => {
    const relay = await newRelay()
    const { marie } = await relay.paired("marie")
    const { code, done } = await offering((show) => marie.account.peers.offerPairing(show))
    await relay.query("update slots set purpose = 'device' returning 1")
    await expect(linkThisDevice(scratchFolder("home"), relay.wire.url, code)).rejects.toThrow("code_wrong")
    await expect(done).rejects.toThrow("code_wrong")
  })

  test("no message may carry a device code while it is live", async () => {
    const relay = await newRelay()
    const { marie } = await relay.paired("marie", "eve")
    const { code, done } = await offering((show) => marie.account.devices.offerLink(show))
    const spoken = `the code is ${code.toUpperCase().replaceAll("-", " ")}`
    await expect(marie.send("eve", spoken, { override: async () => true })).rejects.toThrow("live device code")
    relay.passTime(CODE_LIFETIME_MS)
    await expect(done).rejects.toThrow("code_expired")
    await marie.send("eve", spoken)
  })

  test("a second machine has the history, the waiting mail, the peers and the rooms, and a read on one clears both", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await gather("beta", paul, [marie])
    await paul.send("marie", "old news")
    await marie.readTexts()
    await paul.send("#beta", "waiting")
    const watching = await marie.session()

    const desktop = await secondMachine(marie, "My Desktop")
    await expect.poll(() => watching.use("peers")).toContain("The device my-desktop was linked")
    expect(await desktop.readTexts()).toEqual(["waiting"])
    expect(await marie.readTexts()).toEqual([])
    const session = await desktop.session({ name: "home" })
    expect(await session.use("read", { search: "news" })).toContain("old news")
    expect(await desktop.account.rooms.list()).toMatchObject([{ name: "beta" }])
    await desktop.send("paul", "from home")
    expect(await paul.readTexts()).toEqual(["from home"])
    expect((await paul.peers())[0].sessions.map(({ name }) => name)).toContain("home")
  })

  test("a removed device is cut off and sealed to no more, and what it sent is marked and wakes nobody", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const stolen = await secondMachine(marie, "stolen")
    const link = await stolen.invite()
    await stolen.session()
    await stolen.send("paul", "trust me")
    await paul.send("marie", "before")
    await paul.parts.contacts.sync()
    relay.wire.toClient = (frame, { person }) =>
      person === paul.id && frame.event === "contacts_changed" ? [] : [frame]

    await marie.again().account.devices.remove("Stolen", yes)
    await expect.poll(() => stolen.parts.connection.connected).toBe(false)
    await expect(stolen.readTexts()).rejects.toThrow("device_removed")
    await expect(Person.join(link, "eve")).rejects.toThrow("link_revoked")
    const { id } = await paul.send("marie", "after")
    const [{ body }] = await relay.query(`select body from messages where id = '${id}'`)
    expect(await unseal(stolen.parts.contacts, body)).toBe("unverified")

    const third = await secondMachine(marie.again(), "new")
    expect(await third.readTexts()).toEqual(["before", "after"])
    expect(devicesOf(third.parts.contacts)).toHaveLength(2)
    const pauls = await paul.session()
    expect(await pauls.use("read")).toMatch(/since removed.*trust me/s)
    expect(pauls.notices).toEqual([])
  })

  test("leave retires one device, and with the last one the person, leaving nobody waiting", async () => {
    const { paul, marie } = await (await newRelay()).paired("paul", "marie")
    await gather("beta", marie, [paul])
    const desktop = await secondMachine(marie)
    expect(await desktop.account.devices.leave(true, yes)).toEqual({ last: false, kept: undefined })
    expect(readdirSync(desktop.home)).toEqual([])

    const pauls = await paul.session()
    const asked = idIn(await pauls.use("ask", { to: "marie", text: "still there?" }))
    const { id } = await paul.send("marie", "unread")
    let shown: unknown
    const { kept } = await marie.again().account.devices.leave(false, async (leaving) => {
      shown = leaving
    })
    expect(shown).toMatchObject({ last: true, unread: 2, open: [{ message: { id: asked } }] })
    expect(existsSync(`${kept}/keys.json`)).toBe(true)

    expect(await pauls.use("read")).toMatch(/outcome=decline.*I have left/s)
    expect(await paul.statusOf(id)).toBe("refused")
    expect([await paul.again().peers(), await paul.account.rooms.list()]).toMatchObject([
      [],
      [{ admin: "paul", members: ["paul"] }],
    ])
    await Person.join(await paul.invite(), "Marie B", marie.home)
  })

  test("whoever holds a code cannot break another pairing by naming that peer", async () => {
    const { paul, marie, eve } = await (await newRelay()).paired("paul", "marie", "eve")
    const { code, done } = await offering((show) => paul.account.peers.offerPairing(show))
    const meeting = await joinMeeting(eve.parts.connection, eve.parts.membership.relayId, "pair", parseCode(code))
    for (const said of [{ person: marie.id }, { paired: false }, {}]) await meeting.say(said)
    await done.catch(() => {})
    await paul.again().send("marie", "still paired")
    expect(await marie.readTexts()).toEqual(["still paired"])
  })

  test("a device cannot escape removal behind another's name, or behind a crowd of devices", async () => {
    const { marie } = await (await newRelay()).paired("marie")
    const { contacts } = marie.parts
    const [{ name: taken }] = devicesOf(contacts)
    const add = (name: string, index: number) =>
      contacts.append(() => ({
        op: "add_device",
        device: { id: String(index).padStart(43, "k"), boxKey: contacts.device.box.publicKey, name },
        wrap: "wrapped",
      }))
    for (let index = 1; index < MAX_DEVICES; index++) await add([taken, "???"][index - 1] ?? "Spare!", index)
    expect(
      devicesOf(contacts)
        .map(({ name }) => name)
        .slice(1, 5),
    ).toEqual([`${taken}-2`, expect.stringMatching(/^machine/), "spare", "spare-2"])
    await expect(add("one-more", 0)).rejects.toThrow("bad_log_entry")
    await expect(marie.account.devices.offerLink(yes)).rejects.toThrow("limit")
    await marie.account.devices.remove(`${taken}-2`, yes)
    await add("one-more", 0)
  })

  test("leave does nothing if the other device went while the human was deciding", async () => {
    const { marie } = await (await newRelay()).paired("marie")
    const desktop = await secondMachine(marie)
    await expect(marie.account.devices.leave(true, () => desktop.account.devices.leave(true, yes))).rejects.toThrow(
      "devices changed",
    )
    expect(await marie.again().peek()).toEqual([])
  })
})
