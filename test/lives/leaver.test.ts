import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { prepare } from "../../packages/client/src/messages/submit.ts"
import { afterEachLoss, connect, once, shutDown } from "../restores/support.ts"
import type { Person } from "../support/person.ts"
import { sharedProject, write } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { machineOf } from "./support.ts"

const handOff = async ({ account }: Person, to: string) =>
  (await account.messages.handOff({ to, text: "my last day" })).id
const answer = ({ account }: Person, messageId: string, outcome) =>
  account.messages.answer({ messageId, outcome, consent: yes })
const stateOf = async ({ account }: Person, id: string) => (await account.messages.get(id)).item.state

onEachDatabase(
  (newRelay) => {
    test("a removed person's handoffs can be taken and closed, and nothing is sealed to her", async () => {
      const relay = await newRelay()
      const { paul, marie } = await relay.paired("paul", "marie")
      const clone = sharedProject()
      const hers = clone()
      write(hers, { "app.js": "half done\n" })
      const [id, accepted] = [await handOff(marie.again(hers), "paul"), await handOff(marie, "paul")]
      await answer(paul, accepted, "accept")
      const waiting = { timeoutSeconds: 0, over: new AbortController().signal }
      const { sent: asked } = await marie.account.messages.ask({ to: "paul", text: "which port?" }, waiting)
      await paul.account.admin.remove("marie", yes)
      const sealedToHer = () =>
        relay.query(`select id from messages where body like '%${marie.parts.contacts.me.state.mailKey.publicKey}%'`)
      const before = await sealedToHer()

      const pauls = machineOf(paul, clone())
      expect((await pauls.run(["read", "--open"])).stdout).toMatch(new RegExp(`id=${id}.*state=open.*sender has left`))
      const taken = await pauls.json("take", id)
      expect(taken).toMatchObject({ accept: "stored", fromLeaver: true })
      expect(readFileSync(join(taken.worktree, "app.js"), "utf8")).toBe("half done\n")
      expect((await pauls.run(["answer", id, "--outcome", "done"])).stdout).toContain(
        "marie has left, so nobody is told",
      )
      await answer(paul, accepted, "decline")

      expect(await Promise.all([id, accepted, asked.id].map((each) => stateOf(paul, each)))).toEqual([
        "done",
        "declined",
        "withdrawn",
      ])
      expect(await sealedToHer()).toEqual(before)
      expect((await paul.peek(true)).filter(({ message }) => message.kind === "answer")).toEqual([])
    })

    test("so can those of someone who leaves the relay or the team, but a peer's are not closed behind their back", async () => {
      const { paul, marie, ben, eve } = await (await newRelay()).paired("paul", "marie", "ben", "eve")
      await gather("core", paul, [ben, eve], true)
      const [maries, eves] = [await handOff(marie, "paul"), await handOff(eve, "ben")]
      const { envelope } = await prepare(ben.parts, {
        ...{ kind: "answer", intent: "fyi", outcome: "decline", content: { text: "" } },
        to: { people: [ben.parts.contacts.me], address: "eve", unheard: true },
        answering: (await ben.account.messages.get(eves)).message,
      })
      await expect(ben.parts.connection.request("send", envelope)).rejects.toThrow("item_moved")

      await marie.account.devices.leave(true, yes)
      await paul.account.rooms.remove("core", "eve")
      for (const [holder, id] of [
        [paul.again(), maries],
        [ben.again(), eves],
      ] as const) {
        expect(await holder.account.messages.get(id)).toMatchObject({ fromLeaver: true, item: { state: "open" } })
        await answer(holder, id, "accept")
        expect(await stateOf(holder, id)).toBe("accepted")
      }
    })
  },
  ["embedded"],
)

afterEachLoss((newRelay, backUp) => {
  test("a leaver's handoff is still with whoever took it", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const id = await handOff(marie, "paul")
    await shutDown(paul, marie)
    const restore = await backUp(relay, paul)
    await once(paul, ({ account }) => account.admin.remove("marie", yes))
    await once(paul, (person) => answer(person, id, "accept"))
    await restore()
    await connect(paul)
    await expect.poll(() => once(paul, (person) => stateOf(person, id))).toBe("accepted")
  })
})
