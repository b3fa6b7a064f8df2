import { readdirSync } from "node:fs"
import { join } from "node:path"
import { DAY_MS, parseLink } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { prepare } from "../../packages/client/src/messages/submit.ts"
import { secondMachine } from "../support/devices.ts"
import { Machine } from "../support/machine.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"

const handOff = async ({ account }: Person, to: string) =>
  (await account.messages.handOff({ to, text: "finish it" })).id
const answer = ({ account }: Person, messageId: string, outcome) =>
  account.messages.answer({ messageId, outcome, consent: yes })
const itemOf = async ({ account }: Person, id: string) => (await account.messages.get(id)).item

onEachDatabase((newRelay) => {
  test("an accept and three declines that reach the relay together all count", async () => {
    const { paul, ...others } = await (await newRelay()).paired("paul", "ana", "ben", "eve", "marie")
    const members = Object.values(others)
    await gather("beta", paul, members)
    const together = async (id: string, outcomes: string[]) => {
      const envelopes = []
      for (const [index, { parts }] of members.entries()) {
        const to = {
          people: [parts.contacts.get(paul.id)],
          room: parts.contacts.joinedRooms()[0].id,
          address: "paul",
          withheld: [],
        }
        const answering = (await parts.inbox.get(id)).message
        const outgoing = {
          kind: "answer",
          intent: "fyi",
          outcome: outcomes[index],
          to,
          answering,
          content: { text: "" },
        }
        envelopes.push((await prepare(parts, outgoing)).envelope)
      }
      return Promise.allSettled(members.map(({ parts }, index) => parts.connection.request("send", envelopes[index])))
    }

    const taken = await handOff(paul, "#beta")
    expect((await together(taken, ["decline", "decline", "decline", "accept"]))[3].status).toBe("fulfilled")
    expect(await itemOf(paul, taken)).toEqual({ state: "accepted", taker: others.marie.id })
    const unwanted = await handOff(paul, "#beta")
    expect((await together(unwanted, Array(4).fill("decline"))).map(({ status }) => status)).toEqual(
      Array(4).fill("fulfilled"),
    )
    expect(await itemOf(paul, unwanted)).toMatchObject({ state: "declined" })
  })

  test("an unpair returns what was open between the two, and leaves their other work", async () => {
    const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
    const [given, received, other] = [
      await handOff(paul, "marie"),
      await handOff(marie, "paul"),
      await handOff(paul, "ben"),
    ]
    await answer(marie, given, "accept")
    await answer(ben, other, "accept")
    await marie.account.peers.unpair("paul", yes)

    const states = await Promise.all([given, received, other].map(async (id) => (await itemOf(paul, id)).state))
    expect([states, await marie.account.messages.open()]).toEqual([["returned", "returned", "accepted"], []])
  })

  test("a room's handoff is open again when its taker goes, and stays open when its sender does", async () => {
    const { paul, marie, ben, eve } = await (await newRelay()).paired("paul", "marie", "ben", "eve")
    await gather("beta", paul, [marie, ben, eve])
    const [id, bens] = [await handOff(paul, "#beta"), await handOff(ben, "#beta")]
    await answer(eve, id, "accept")
    await paul.account.rooms.remove("beta", "eve")
    await ben.account.rooms.leave("beta")

    expect([await itemOf(paul, id), await itemOf(marie, bens)]).toMatchObject([
      { state: "open", taker: null },
      { state: "open" },
    ])
    await answer(marie, bens, "accept")
    expect(await itemOf(paul, bens)).toEqual({ state: "accepted", taker: marie.id })
    await answer(marie, id, "decline")
    expect(await itemOf(paul, id)).toMatchObject({ state: "declined" })
  })

  test("those who no longer share a room see each other's logs as they stood, until they share one again", async () => {
    const { paul, marie, eve, ben } = await (await newRelay()).paired("paul", "marie", "eve", "ben")
    await gather("beta", paul, [marie, eve])
    await eve.send("#beta", "goodbye")
    await eve.account.rooms.leave("beta")
    for (const person of [marie, eve]) await secondMachine(person)
    await marie.account.peers.useLink(parseLink(await ben.invite()), yes)

    const seen = async (viewer: Person, { id }: Person) => {
      const { people } = await viewer.parts.connection.request("contacts", { have: {} })
      return people.find((log) => log.id === id).entries.length
    }
    expect([await seen(eve, marie), await seen(marie, eve), await seen(paul, marie)]).toEqual([2, 2, 4])
    await paul.account.rooms.invite("beta", "ben")
    await ben.account.rooms.accept("beta", yes)
    expect([await seen(ben, eve), await marie.readTexts()]).toEqual([2, ["goodbye"]])

    await paul.account.rooms.invite("beta", "eve")
    await eve.account.rooms.accept("beta", yes)
    expect([await seen(eve, marie), await seen(marie, eve)]).toEqual([4, 3])
  })

  test("a message that waited in an outbox says when it was written", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    await relay.stop()
    expect(await paul.again().send("marie", "long ago")).toMatchObject({ status: "queued" })
    relay.passTime(200 * DAY_MS)
    await relay.start()
    await paul.again().send("marie", "today")
    expect(readdirSync(join(paul.home, "outbox"))).toEqual([])

    const { stdout } = await new Machine().run(["read", "--peek", "--json"], { env: { CROSSTALK_HOME: marie.home } })
    const [late, fresh] = JSON.parse(stdout)
    expect([Math.round((Date.parse(late.at) - Date.parse(late.writtenAt)) / DAY_MS), fresh.writtenAt]).toEqual([
      200,
      undefined,
    ])
    const headings = (await (await marie.session()).use("read")).match(/^from=.*/gm)
    expect(headings).toEqual([expect.stringContaining("(written 200 days ago"), expect.stringContaining("(just now")])
  })
})
