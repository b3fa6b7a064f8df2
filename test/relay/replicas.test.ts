import { reconnect } from "@crosstalk/client"
import { expect, onTestFinished, test } from "vitest"
import { offering, secondMachine } from "../support/devices.ts"
import { idIn } from "../support/mcp.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase, type TestRelay } from "../support/relay.ts"
import { yes } from "../support/rooms.ts"
import { repository } from "../support/scratch.ts"

async function via(replica: TestRelay, person: Person) {
  await person.account.close()
  await reconnect(person.home, replica.wire.url)
  return person.again()
}

onEachDatabase(
  (newRelay) => {
    test("presence, holds and asks work between replicas", async () => {
      const one = await newRelay()
      const people = await one.paired("ana", "ben")
      const [ana, ben] = [people.ana, await via(await one.replica(), people.ben)]
      const [anas, bens] = [await ana.session(), await ben.session({ name: "api" })]
      await bens.hook("UserPromptSubmit")
      await expect.poll(() => anas.use("peers")).toContain("ben/api: busy")
      expect(await ana.send("ben", "later")).toMatchObject({ landing: "when_idle" })
      await bens.hook("Stop")
      await expect.poll(() => bens.notices).toHaveLength(1)
      await bens.use("read")

      const asking = anas.use("ask", { to: "ben", text: "which port?" })
      await expect.poll(() => bens.notices).toHaveLength(2)
      await bens.use("answer", { message_id: idIn(await bens.use("read")), text: "8080" })
      expect(await asking).toContain("8080")
      expect(anas.notices).toEqual([])
    })

    test("two machines can grant presence to the same peers at once, in any order", async () => {
      const relay = await newRelay()
      const { ana } = await relay.paired("ana")
      const peers = Array.from({ length: 200 }, (_, index) => index.toString(16).padStart(64, "0"))
      await relay.query(`
        insert into people (id, handle, mail_key, log_length, admin, link, joined_at)
        select id, id, '', 0, false, '', now() from unnest('{${peers}}'::text[]) id returning 1`)
      await relay.query(`insert into pairings select '${ana.id}', id from people where link = '' returning 1`)
      const grants = peers.map((peer) => ({ peer, version: "1", grant: "a.b.c" }))
      const grant = (list) => ana.parts.connection.request("presence.grant", { grants: list })
      for (let round = 0; round < 20; round++) await Promise.all([grant(grants), grant(grants.toReversed())])
      expect(await relay.query("select reader from presence_grants")).toHaveLength(200)
    })

    test("one person's sessions on two replicas share one routing and one set of rules", async () => {
      const one = await newRelay()
      const { ana, ben } = await one.paired("ana", "ben")
      const desktop = await via(await one.replica(), await secondMachine(ben))
      const [blog, api] = [
        await ben.session({ folder: repository("blog") }),
        await desktop.session({ folder: repository("api") }),
      ]
      await ben.account.attention.focus()
      await ana.again(repository("api")).send("ben", "for api")
      await ben.account.attention.focus("off")
      await expect.poll(() => api.notices).toHaveLength(1)
      expect(blog.notices).toEqual([])
      await api.close()
      await expect.poll(() => blog.notices).toHaveLength(1)
    })

    test("a code pairs, and a removal disconnects, across replicas", async () => {
      const one = await newRelay()
      const two = await one.replica()
      const { paul, marie, ...rest } = await one.paired("paul", "marie", "ben")
      const [ben, desktop] = [await via(two, rest.ben), await via(two, await secondMachine(marie))]
      const { code, done } = await offering((show) => marie.account.peers.offerPairing(show))
      expect([await ben.account.peers.pair(code), await done]).toEqual(["marie", "ben"])

      await desktop.peers()
      await Promise.all([marie.account.devices.remove("desktop", yes), paul.account.admin.remove("ben", yes)])
      await expect.poll(() => [ben, desktop].map(({ parts }) => parts.connection.connected)).toEqual([false, false])
    })

    test("with every wake-up lost, mail and removals still arrive, at the heartbeat", async () => {
      const one = await newRelay({ heartbeatMs: 1000 })
      const { channel } = one.database
      const { notify } = channel
      channel.notify = async () => {}
      onTestFinished(() => void Object.assign(channel, { notify }))
      const people = await one.paired("ana", "ben")
      const ben = await via(await one.replica(), people.ben)
      const bens = await ben.session()
      await people.ana.send("ben", "hello")
      await expect.poll(() => bens.notices).toHaveLength(1)
      await ben.peers()
      await people.ana.account.admin.remove("ben", yes)
      await expect.poll(() => ben.parts.connection.connected).toBe(false)
    })
  },
  ["PostgreSQL"],
)
