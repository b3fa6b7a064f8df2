import { assemble } from "@crosstalk/client/parts"
import { DAY_MS, randomId } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { withSocket } from "../../packages/client/src/identity/join.ts"
import { secondMachine } from "../support/devices.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { afterEachLoss, connect, once, readTexts, send, shutDown, snapshot } from "./support.ts"

const handOff = async (machine: Person, to: string) =>
  (await once(machine, ({ account }) => account.messages.handOff({ to, text: "finish it" }))).id
const answer = (machine: Person, messageId: string, outcome) =>
  once(machine, ({ account }) =>
    account.messages.answer({ messageId, outcome, text: outcome, noDiff: true, consent: yes }),
  )
const itemOf = (machine: Person, id: string) =>
  once(machine, async ({ account }) => (await account.messages.get(id)).item)

afterEachLoss((newRelay, backUp) => {
  test.each([
    ["done, accept, handoff", [2, 1, 0]],
    ["handoff, done, accept", [0, 2, 1]],
  ])("work that two machines accepted and finished stays done, handed back as %s", async (_, order) => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const machines = [paul, marie, await secondMachine(marie)]
    await shutDown(...machines)
    const putBack = await backUp(relay, paul)
    const id = await handOff(paul, "marie")
    await answer(marie, id, "accept")
    await answer(machines[2], id, "done")
    await putBack()

    await connect(...order.map((index) => machines[index]))
    expect([await itemOf(paul, id), (await readTexts(paul)).sort()]).toEqual([
      { state: "done", taker: marie.id },
      ["accept", "done"],
    ])
  })

  test("work that one member accepted before, and another finished after, is done", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    await gather("beta", paul, [marie, ben])
    await shutDown(paul, marie, ben)
    const id = await handOff(paul, "#beta")
    const putBack = await backUp(relay, paul)
    await answer(marie, id, "accept")
    await putBack()

    for (const outcome of ["accept", "done"]) await answer(ben, id, outcome)
    await connect(marie)
    expect([await itemOf(paul, id), await readTexts(paul)]).toEqual([
      { state: "done", taker: ben.id },
      ["accept", "done", "accept"],
    ])
  })

  test("an accept that followed the removal of the first taker holds", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    await gather("beta", paul, [marie, ben])
    const id = await handOff(paul, "#beta")
    await answer(ben, id, "accept")
    await paul.account.rooms.remove("beta", "ben")
    await shutDown(paul, marie, ben)
    const putBack = await backUp(relay, paul)
    await answer(marie, id, "accept")
    await putBack()

    expect(await itemOf(marie, id)).toEqual({ state: "accepted", taker: marie.id })
  })

  test("lost mail keeps its time, costs none of the limit, and does not return once it has expired", async () => {
    const relay = await newRelay({ env: { CROSSTALK_RETENTION_DAYS: "5" } })
    const { paul, marie } = await relay.paired("paul", "marie")
    await shutDown(paul, marie)
    const putBack = await backUp(relay, paul)
    await send(paul, "marie", "expires")
    relay.passTime(3 * DAY_MS)
    for (const text of ["one", "two", "three"]) await send(paul, "marie", text)
    relay.passTime(3 * DAY_MS)
    relay.options.sendsPerMinute = 1
    await putBack()

    expect(await send(paul, "marie", "new")).toMatchObject({ status: "stored" })
    const shown = await once(marie, (person) => person.peek())
    expect(
      shown.map(({ message, storedAt, openedAt }) => [
        message.content.text,
        Math.round((+openedAt - +storedAt) / DAY_MS),
      ]),
    ).toEqual([
      ["one", 3],
      ["two", 3],
      ["three", 3],
      ["new", 0],
    ])
    expect(paul.again().parts.outbox.list()).toEqual([])
  })

  test("lost mail reaches someone who has since unpaired, and its voucher serves for nobody else", async () => {
    const relay = await newRelay()
    const { paul, marie, ben } = await relay.paired("paul", "marie", "ben")
    await shutDown(paul, marie, ben)
    const putBack = await backUp(relay, paul)
    await once(marie, (person) => person.invite())
    await send(marie, "paul", "while we were peers")
    const { id, voucher } = marie.again().parts.outbox.lastSent()
    await putBack()

    await once(paul, ({ account }) => account.peers.unpair("marie", yes))
    const { parts } = marie.again()
    const to = [{ person: ben.id, mailKey: ben.parts.contacts.me.state.mailKey.publicKey, route: {} }]
    // This connection does not hand anything back.
    const { connection } = assemble({ home: marie.home, folder: marie.home, countOnly: true })
    await connection.connect()
    const misuse = connection.request("send", { v: 1, id, kind: "message", intent: "fyi", to, body: "x", voucher })
    await expect(misuse.finally(() => connection.close())).rejects.toThrow("not_peer")
    await parts.connection.connect()
    expect(await readTexts(paul)).toEqual(["while we were peers"])
  })
})

onEachDatabase(
  (newRelay) => {
    test("a rollback under a running relay is found even behind later mail, and live sessions carry on", async () => {
      const relay = await newRelay({ heartbeatMs: 400 })
      const { paul, marie } = await relay.paired("paul", "marie")
      await shutDown(paul, marie)
      const putBack = await snapshot(relay)
      const [pauls, maries] = [await paul.session(), await marie.session()]
      await pauls.use("send", { to: "marie", text: "lost" })
      await expect.poll(() => maries.notices).toHaveLength(1)
      await putBack()
      await pauls.use("send", { to: "marie", text: "later" })

      await expect.poll(() => relay.query("select id from messages")).toHaveLength(2)
      await expect.poll(async () => (await paul.again().peers())[0].sessions).toHaveLength(1)
      expect((await marie.again().readTexts(true)).sort()).toEqual(["later", "lost"])
      expect(relay.log).toContain("as after a rollback")
    })

    test("a restart, or a member's claim, is not taken for a rollback", async () => {
      const relay = await newRelay()
      const { paul } = await relay.paired("paul", "marie")
      await paul.send("marie", "kept")
      const [before, { voucher }] = [await relay.query("select epoch from relay"), paul.parts.outbox.lastSent()]
      await relay.stop()
      await relay.start()
      await connect(paul)
      const claims = {
        lastSent: { id: randomId(), voucher },
        rulings: [{ ruling: "removed", person: paul.id, voucher }],
      }
      await withSocket(relay.wire.url, (socket) => socket.login(paul.parts.contacts.device.signing, claims))
      await once(paul, async ({ parts: { connection, contacts } }) => {
        const entries = contacts.people.entriesBeyond(contacts.me, [])
        const elsewhere = connection.request("log.handBack", { id: "0".repeat(64), room: false, entries })
        await expect(elsewhere).rejects.toThrow("bad_log_entry")
      })
      expect(await relay.query("select epoch from relay")).toEqual(before)
    })
  },
  ["PostgreSQL"],
)
