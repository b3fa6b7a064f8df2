import { cpSync, rmSync } from "node:fs"
import { DAY_MS, parseLink, personRules, roomRules, signEntry } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { newMailKey } from "../../packages/client/src/identity/mail-keys.ts"
import { secondMachine } from "../support/devices.ts"
import { Person } from "../support/person.ts"
import { gather, joinBy, yes } from "../support/rooms.ts"
import { scratchFolder } from "../support/scratch.ts"
import { afterEachLoss, connect, deviceNames, doctor, once, readTexts, send, shutDown } from "./support.ts"

const removeDevice = (machine: Person, name: string) =>
  once(machine, ({ account }) => account.devices.remove(name, yes))
const link = (machine: Person, name: string) =>
  once(machine, async (person) => {
    const linked = await secondMachine(person, name)
    await shutDown(linked)
    return linked
  })

afterEachLoss((newRelay, backUp) => {
  /** Nobody is connected, so a machine knows only what a test has it do. */
  async function team(...extra: string[]) {
    const relay = await newRelay()
    const { paul, marie: laptop } = await relay.paired("paul", "marie")
    await shutDown(paul, laptop)
    const machines: Record<string, Person> = {}
    for (const name of extra) machines[name] = await link(laptop, name)
    await connect(...Object.values(machines), paul)
    return { relay, paul, laptop, ...machines } as { relay: typeof relay } & Record<string, Person>
  }

  test("a log that a stale machine forked heals, and mail from both branches is read", async () => {
    const { relay, paul, laptop, desktop } = await team("desktop")
    const putBack = await backUp(relay, paul)
    await once(desktop, (person) => person.invite())
    await send(desktop, "paul", "before")
    await connect(paul)
    await putBack()

    const invitation = await once(laptop, (person) => person.invite())
    await send(laptop, "paul", "after")
    await connect(desktop)
    expect((await readTexts(paul)).sort()).toEqual(["after", "before"])
    await send(paul, "marie", "healed")
    expect(await readTexts(laptop)).toEqual(["healed"])
    await joinBy(invitation, "ben")
    await once(desktop, (person) => person.invite())
    for (const machine of [paul, laptop, desktop]) expect(await doctor(machine)).toMatchObject({ status: "ok" })
  })

  test("a pairing that two machines each sign, one on each branch, holds", async () => {
    const { relay, paul, laptop, desktop } = await team("desktop")
    const ben = await joinBy(await once(laptop, (person) => person.invite()), "ben")
    await shutDown(ben)
    const putBack = await backUp(relay, paul)
    await connect(desktop, ben)
    await putBack()

    await readTexts(laptop)
    await send(ben, "marie", "hello")
    await send(desktop, "ben", "welcome")
    expect([await readTexts(laptop), await readTexts(ben)]).toEqual([["hello"], ["welcome"]])
  })

  test("a removed device that comes back first is removed again, with whatever it linked", async () => {
    const { relay, paul, laptop, stolen } = await team("stolen")
    const putBack = await backUp(relay, paul)
    await removeDevice(laptop, "stolen")
    await putBack()

    const accomplice = await link(stolen, "accomplice")
    const invitation = await once(stolen, (person) => person.invite())
    await connect(paul)
    expect(await deviceNames(laptop)).toEqual([])
    await send(paul, "marie", "private")
    for (const machine of [stolen, accomplice]) await expect(readTexts(machine)).rejects.toThrow("device_removed")
    await expect(Person.join(invitation, "eve")).rejects.toThrow("link_revoked")
    expect(await readTexts(laptop)).toEqual(["private"])
  })

  test("a removed device that comes back first and removes its remover is still removed", async () => {
    const { relay, paul, laptop, desktop, stolen } = await team("desktop", "stolen")
    const putBack = await backUp(relay, paul)
    await removeDevice(desktop, "stolen")
    await putBack()

    await removeDevice(stolen, "desktop")
    await expect(readTexts(desktop)).rejects.toThrow("device_removed")
    await expect(readTexts(stolen)).rejects.toThrow("device_removed")
    // Each of the two keys is held by a removed device.
    await expect(send(paul, "marie", "too early")).rejects.toThrow("key_exposed")
    expect(await doctor(paul)).toMatchObject({ status: "failed", fix: expect.stringContaining("run any crosstalk") })
    expect(await deviceNames(laptop)).toEqual([])
    await send(paul, "marie", "under a new key")
    expect(await readTexts(laptop)).toEqual(["under a new key"])
  })

  test("a machine that was linked after the backup comes back first, and gets the keys that it missed", async () => {
    const { relay, paul, laptop, desktop } = await team("desktop", "old")
    const putBack = await backUp(relay, paul)
    const tablet = await link(desktop, "tablet")
    await putBack()

    await removeDevice(laptop, "old")
    await send(paul, "marie", "sealed to a key that the tablet lacks")
    const session = await tablet.session()
    expect(await session.use("read")).toContain("1 message that cannot be verified yet")
    expect(session.notices).toEqual([])
    expect(await deviceNames(laptop)).toEqual(["desktop", "tablet"])
    await expect.poll(() => session.notices).toEqual([expect.stringContaining("1 message from paul")])
    expect(await session.use("read")).toContain("sealed to a key that the tablet lacks")
  })

  test("a stale leave does not split a room", async () => {
    const relay = await newRelay()
    const { paul, marie, ben, eve } = await relay.paired("paul", "marie", "ben", "eve")
    await gather("beta", paul, [marie, eve])
    await shutDown(paul, marie, ben, eve)
    const putBack = await backUp(relay, paul)
    await once(paul, ({ account }) => account.rooms.invite("beta", "ben"))
    await once(ben, ({ account }) => account.rooms.accept("beta", yes))
    await send(ben, "#beta", "before")
    await putBack()

    await once(marie, ({ account }) => account.rooms.leave("beta"))
    await send(eve, "#beta", "after")
    await send(ben, "#beta", "merged")
    for (const machine of [paul, ben, eve])
      expect(await once(machine, ({ account }) => account.rooms.list())).toMatchObject([
        { members: ["paul", "eve", "ben"] },
      ])
    expect([await readTexts(paul), await readTexts(marie)]).toEqual([["after", "before", "merged"], ["before"]])
    await once(paul, ({ account }) => account.rooms.remove("beta", "eve"))
    expect(await send(ben, "#beta", "two of us")).toMatchObject({ reached: 1 })
  })

  test("an admin's machine repeats its removals and promotions, even of someone whom the relay has lost", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const admit = async (name: string) => Person.join((await paul.account.admin.invite(undefined, yes)).link, name)
    const eve = await admit("eve")
    await shutDown(marie)
    const putBack = await backUp(relay, paul)
    const newcomer = await admit("ben")
    await paul.account.admin.remove("eve", yes)
    await paul.account.admin.remove("ben", yes)
    await paul.account.admin.promote("marie", yes)
    await shutDown(paul)
    await putBack()

    await connect(eve, paul)
    for (const machine of [eve, newcomer]) await expect(connect(machine)).rejects.toThrow("person_removed")
    expect(await once(marie, ({ account }) => account.admin.people())).toHaveLength(4)
  })

  test("a peer's machine repeats a removal too, and a link that was used does not work again", async () => {
    const relay = await newRelay()
    const { paul, marie, eve } = await relay.paired("paul", "marie", "eve")
    await eve.account.peers.useLink(parseLink(await marie.invite()), yes)
    const invitation = await paul.invite()
    await shutDown(paul, marie, eve)
    const putBack = await backUp(relay, paul)
    await Person.join(invitation, "ben")
    await once(paul, ({ account }) => account.admin.remove("eve", yes))
    await connect(marie)
    await putBack()

    await connect(marie)
    await expect(connect(eve)).rejects.toThrow("person_removed")
    await expect(Person.join(invitation, "another")).rejects.toThrow("link_revoked")
  })

  test("a mute outlasts stale machines that come back first", async () => {
    const { relay, paul, laptop, desktop, tablet } = await team("desktop", "tablet")
    await once(laptop, ({ account }) => account.attention.setBudgets({ notices: "30" }))
    await connect(desktop, tablet)
    const putBack = await backUp(relay, paul)
    await once(desktop, ({ account }) => account.attention.mute("paul"))
    await putBack()

    await connect(laptop, tablet)
    for (const notices of ["20", "10"]) await once(laptop, ({ account }) => account.attention.setBudgets({ notices }))
    await connect(desktop)
    expect(await once(tablet, async ({ account }) => account.attention.rules())).toMatchObject({
      muted: { [paul.id]: null },
      noticesPerHour: 10,
    })
  })

  test("a peer who lists a lost device as their own does not keep it from coming back", async () => {
    const { relay, paul, laptop } = await team()
    const putBack = await backUp(relay, paul)
    const tablet = await link(laptop, "tablet")
    await putBack()

    const { signing, box } = tablet.parts.contacts.device
    const device = { id: signing.publicKey, boxKey: box.publicKey, name: "squatter" }
    await once(paul, ({ parts }) => parts.contacts.append(() => ({ op: "add_device", device, wrap: "none" })))
    await send(tablet, "paul", "from marie")
    expect([await readTexts(paul), await deviceNames(laptop)]).toEqual([["from marie"], ["tablet"]])
  })

  test("while the relay believes its members, an admin who has left cannot remove anyone at an old head", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const { id } = await gather("beta", paul, [marie])
    const { contacts } = paul.parts
    const change = { by: paul.id, head: contacts.head, action: { op: "remove", person: marie.id } }
    const entry = await signEntry(roomRules, contacts.rooms.get(id).tips, change, contacts.device.signing)
    await paul.account.rooms.leave("beta")
    await relay.query("update relay set secret = null returning 1")
    await (await backUp(relay, paul))()

    const handing = once(paul, ({ parts }) =>
      parts.connection.request("log.handBack", { id, room: true, entries: [{ entry }] }),
    )
    await expect(handing).rejects.toThrow("bad_log_entry")
  })

  test("the relay takes back nothing that it never stored, such as a removed device's entry at an old head", async () => {
    const { relay, paul, laptop, stolen } = await team("stolen")
    const { me, device } = stolen.again().parts.contacts
    const change = {
      op: "remove_device",
      device: laptop.parts.contacts.device.signing.publicKey,
      mailKey: await newMailKey([]),
    }
    const entry = await signEntry(personRules, me.tips, change, device.signing)
    await removeDevice(laptop, "stolen")
    await (await backUp(relay, paul))()

    const handBack = (voucher?: string) =>
      once(paul, ({ parts }) =>
        parts.connection.request("log.handBack", { id: me.id, room: false, entries: [{ entry, voucher }] }),
      )
    const [{ voucher: another }] = laptop.again().parts.contacts.people.entriesBeyond(me, [])
    for (const voucher of [undefined, another]) await expect(handBack(voucher)).rejects.toThrow("bad_log_entry")
    // As in the first 30 days on a database from 0.1.0.
    await relay.query("update relay set secret = null returning 1")
    await relay.stop()
    await relay.start()
    await expect(handBack()).rejects.toThrow("bad_log_entry")
    expect(await deviceNames(laptop)).toEqual([])
  })

  test("entries with no voucher are taken for 30 days on a database from 0.1.0, and then the doctor says what to do", async () => {
    const { relay, paul, laptop, desktop } = await team("desktop")
    await relay.query("update relay set secret = null returning 1")
    const putBack = await backUp(relay, paul)
    await once(desktop, (person) => person.invite())
    await putBack()
    await once(laptop, (person) => person.invite())

    relay.passTime(31 * DAY_MS)
    const finding = await doctor(desktop)
    const path = desktop.parts.contacts.people.files.pathOf(desktop.id)
    expect(finding).toMatchObject({ status: "failed", detail: expect.stringContaining("marie") })
    expect(finding.fix).toContain(`rm ${path}`)
    await expect(once(desktop, (person) => person.invite())).rejects.toThrow("log_forked")
    const spare = new Person(scratchCopy(desktop.home))
    rmSync(spare.parts.contacts.people.files.pathOf(desktop.id))
    expect(await doctor(spare)).toMatchObject({ status: "ok" })

    relay.passTime(-2 * DAY_MS)
    expect(await doctor(desktop)).toMatchObject({ status: "ok" })
  })
})

function scratchCopy(home: string): string {
  const copy = scratchFolder("home")
  cpSync(home, copy, { recursive: true })
  return copy
}
