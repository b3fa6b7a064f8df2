import { Refused } from "@crosstalk/protocol"
import fc from "fast-check"
import { expect, test } from "vitest"
import { devicesOf } from "../../packages/client/src/devices/devices.ts"
import { secondMachine } from "../support/devices.ts"
import { onEachDatabase } from "../support/relay.ts"
import { yes } from "../support/rooms.ts"

const HANDLES = ["hub", "ana", "ben", "eve"]
const step = fc.record({
  action: fc.constantFrom(
    "invite",
    "invite",
    "accept",
    "accept",
    "accept",
    "post",
    "post",
    "post",
    "leave",
    "remove",
    "link",
    "unlink",
  ),
  actor: fc.nat(3),
  other: fc.nat(3),
  machine: fc.nat(5),
})

onEachDatabase((newRelay) => {
  test.each([1, 2, 3])(
    "after random history %i, every machine agrees with a simple model of who got what",
    async (seed) => {
      const people = await (await newRelay()).paired(...HANDLES)
      const machines = HANDLES.map((handle) => [people[handle]])
      const model = {
        members: ["hub"],
        invited: new Set<string>(),
        got: new Map(HANDLES.map((handle) => [handle, [] as string[]])),
      }
      await people.hub.account.rooms.create("beta", false)

      const steps = fc.sample(step, { seed, numRuns: 80 })
      for (const [index, { action, actor, other, machine }] of steps.entries()) {
        // Everyone is paired with the hub alone, so it invites, and stays.
        const by = action === "invite" || action === "remove" ? 0 : actor
        const [me, them, own] = [HANDLES[by], HANDLES[other], machines[by]]
        const person = own[machine % own.length].again()
        const attempt = (work: Promise<unknown>) =>
          work.then(
            () => true,
            (error) => (error instanceof Refused ? false : Promise.reject(error)),
          )
        const check = async (work: Promise<unknown>, allowed: boolean, effect: () => unknown) => {
          expect(await attempt(work), `step ${index}: ${me} ${action} ${them}`).toBe(allowed)
          if (allowed) effect()
        }
        const drop = (handle: string) => {
          model.members = model.members.filter((member) => member !== handle)
          model.invited.delete(handle)
        }
        const inside = (handle: string) => model.members.includes(handle)
        const { account, parts } = person

        if (action === "invite")
          await check(account.rooms.invite("beta", them), !inside(them) && !model.invited.has(them), () =>
            model.invited.add(them),
          )
        if (action === "accept")
          await check(
            account.rooms.accept("beta", yes),
            model.invited.has(me),
            () => model.invited.delete(me) && model.members.push(me),
          )
        if (action === "leave" && me !== "hub") await check(account.rooms.leave("beta"), inside(me), () => drop(me))
        if (action === "remove")
          await check(
            account.rooms.remove("beta", them),
            them !== "hub" && (inside(them) || model.invited.has(them)),
            () => drop(them),
          )
        if (action === "post") {
          await check(person.send("#beta", `post ${index}`), inside(me) && model.members.length > 1, () =>
            model.members
              .filter((member) => member !== me)
              .map((member) => model.got.get(member).push(`post ${index}`)),
          )
        }
        if (action === "link" && own.length < 3) own.push(await secondMachine(person))
        if (action === "unlink" && own.length > 1) {
          const [gone] = own.splice((machine + 1) % own.length, 1)
          await parts.connection.connect()
          const { name } = devicesOf(parts.contacts).find(
            ({ id }) => id === gone.parts.contacts.device.signing.publicKey,
          )
          await account.devices.remove(name, yes)
          await expect(gone.again().peek()).rejects.toThrow("device_removed")
        }
        await account.close()
      }

      expect([...model.got.values()].flat().length).toBeGreaterThan(0)
      for (const [index, handle] of HANDLES.entries()) {
        for (const machine of machines[index].map((each) => each.again())) {
          expect((await machine.peek()).map(({ message }) => message.content.text)).toEqual(model.got.get(handle))
          const joined = (await machine.account.rooms.list()).filter(({ pending }) => !pending)
          expect(joined.map(({ members }) => members)).toEqual(model.members.includes(handle) ? [model.members] : [])
        }
      }
    },
  )
})
