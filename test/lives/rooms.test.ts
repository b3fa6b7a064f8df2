import { entryHash, randomId, roomRules, signEntry } from "@crosstalk/protocol"
import { expect, test } from "vitest"
import { signInto } from "../../packages/client/src/rooms/rooms.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, joinBy, yes } from "../support/rooms.ts"
import { machineOf } from "./support.ts"

const roomsOf = ({ account }: Person) => account.rooms.list()

onEachDatabase(
  (newRelay) => {
    test("a promoted member runs the room once its maker is gone", async () => {
      const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
      await gather("core", marie, [paul], true)
      await marie.account.peers.list()
      await expect(paul.account.rooms.promote({ room: "core", who: "marie" }, yes)).rejects.toThrow("Only its admin")
      expect(await machineOf(marie).json("room", "promote", "core", "Paul")).toMatchObject({
        admins: ["marie", "paul"],
      })

      await paul.account.admin.remove("marie", yes)
      await expect.poll(() => roomsOf(paul)).toMatchObject([{ admins: ["paul"], members: ["paul"] }])
      await paul.account.rooms.invite("core", "ben")
      expect(await ben.account.rooms.accept("core", yes)).toMatchObject({ members: ["paul", "ben"] })
    })

    test("a room with no admin left goes on under its name, for each member who agrees", async () => {
      const { paul, marie } = await (await newRelay()).paired("paul", "marie")
      await gather("beta", marie, [paul])
      const link = await marie.invite({ room: "beta", uses: 2 })
      const [ben, eve] = [await joinBy(link, "ben"), await joinBy(link, "eve")]
      await expect(ben.account.rooms.continue("beta", yes)).rejects.toThrow("still has an admin")
      const continues = marie.parts.contacts.joinedRooms()[0].id
      const usurping = await signInto(paul.parts, undefined, [], {
        op: "create",
        name: "gamma",
        team: false,
        nonce: randomId(),
        continues,
      })
      await expect(signInto(paul.parts, usurping, [usurping], { op: "invite", person: ben.id })).rejects.toThrow(
        "not_peer",
      )
      await signInto(paul.parts, usurping, [usurping], { op: "leave" })
      const { id } = await marie.account.messages.handOff({ to: "#beta", text: "my last day" })
      for (const { account } of [ben, eve])
        await account.messages.answer({ messageId: id, outcome: "decline", consent: yes })
      await paul.account.admin.remove("marie", yes)

      const made = await machineOf(ben).json("room", "continue", "beta")
      expect(made).toMatchObject({ address: "#beta", admins: ["ben"], members: ["ben"], invited: ["paul", "eve"] })
      expect(await eve.readTexts()).toEqual([expect.stringContaining("crosstalk room accept beta")])
      await expect(eve.account.rooms.continue("beta", yes)).rejects.toThrow("ben has already continued")
      expect((await machineOf(eve).run(["room", "accept", "beta"])).stderr).toMatch(/It replaces #beta.*pass --yes/s)
      for (const { account } of [eve, paul]) await account.rooms.accept("beta", yes)
      await paul.send("#beta", "moved")
      for (const member of [ben, eve])
        await expect.poll(() => roomsOf(member)).toMatchObject([{ id: made.id, address: "#beta", admins: ["ben"] }])
      expect([await ben.readTexts(), await eve.readTexts()]).toEqual([["moved"], ["moved"]])

      // An open handoff keeps its recipient in the old room.
      expect(await roomsOf(paul)).toHaveLength(2)
      await paul.account.messages.answer({ messageId: id, outcome: "decline", consent: yes })
      await expect.poll(() => roomsOf(paul)).toMatchObject([{ id: made.id }])
    })

    test("a relay makes nobody an admin, by an entry of its own choosing or by calling the admin removed", async () => {
      const relay = await newRelay()
      const { paul, marie, eve } = await relay.paired("paul", "marie", "eve")
      const { id } = await gather("core", paul, [marie, eve], true)
      const { head, device, rooms } = eve.parts.contacts
      const { tips, entries } = rooms.get(id)
      const action = { op: "promote", person: eve.id } as const
      const lying = (lie) => {
        relay.wire.toClient = (frame, { answers, person }) => {
          if (answers === "contacts" && person === marie.id) lie(frame.result)
          return [frame]
        }
      }

      for (const signer of [
        { by: eve.id, head },
        { by: paul.id, head: paul.parts.contacts.head },
      ]) {
        const entry = await signEntry(roomRules, tips, { ...signer, action }, device.signing)
        await expect(eve.parts.connection.request("room.append", { room: id, entry })).rejects.toThrow(
          /bad_log_entry|stale_head/,
        )
        lying(({ rooms: [room] }) => Object.assign(room, { entries: [...entries, entry], tips: [entryHash(entry)] }))
        expect(await roomsOf(marie)).toMatchObject([{ admins: ["paul"] }])
        expect(marie.parts.contacts.rooms.forked).toContain(id)
      }
      lying(({ people }) =>
        Object.assign(
          people.find((log) => log.id === paul.id),
          { barred: "lie" },
        ),
      )
      expect(await roomsOf(marie)).toMatchObject([{ admins: ["paul"], orphaned: true }])
      await expect(marie.account.rooms.remove("core", "paul")).rejects.toThrow("Only its admin")
    })
  },
  ["embedded"],
)
