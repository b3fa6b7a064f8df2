import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { afterEachLoss, connect, once, readTexts, send, shutDown } from "../restores/support.ts"
import { secondMachine } from "../support/devices.ts"
import type { Person } from "../support/person.ts"
import { onEachDatabase } from "../support/relay.ts"
import { gather, yes } from "../support/rooms.ts"
import { machineOf } from "./support.ts"

const slices = [{ kind: "text", label: "notes", content: "all the salaries" }] as const
const found = async ({ account }: Person) => (await account.messages.search("salaries")).messages.length

/** The files of a home whose name or content holds this. */
function filesWith({ home }: Person, text: string): string[] {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path, "latin1").includes(text))
}

onEachDatabase(
  (newRelay) => {
    test("an unread message goes from the relay and from both homes, slices included", async () => {
      const relay = await newRelay()
      const { paul, marie } = await relay.paired("paul", "marie")
      const { id } = await paul.send("marie", "the salaries", { slices })
      const [{ body }] = await relay.query("select body from messages")
      const sealed = body.split(" ")[0]
      const copies = () =>
        [paul, marie].flatMap((person) => [...filesWith(person, "salaries"), ...filesWith(person, sealed)])
      expect([await found(paul), await found(marie), copies().length]).toEqual([1, 1, 3])
      await expect(marie.account.messages.unsend(id)).rejects.toThrow("unknown_message")

      expect((await machineOf(paul).run(["unsend", `id=${id}`])).stdout).toContain(
        "deleted for marie, who had not read it",
      )
      await marie.parts.inbox.noticed([`${id}.0`])
      await expect.poll(copies).toEqual([])
      expect(await relay.dump()).not.toContain(sealed)
      expect(await relay.query("select message from slice_chunks")).toBeNull()
      expect([await marie.readTexts(), await found(marie), await paul.statusOf(id)]).toEqual([[], 0, "unsent"])

      // She had fetched it just before.
      await marie.parts.inbox.consume([`${id}.0`])
      expect(await paul.account.messages.unsend(id)).toMatchObject({ readBy: ["marie"], deletedFor: [] })
    })

    test("whoever had read it is named and keeps it, and a handoff stays open for them alone", async () => {
      const { paul, marie, ben } = await (await newRelay()).paired("paul", "marie", "ben")
      await gather("beta", paul, [marie, ben])
      const { id } = await paul.account.messages.handOff({ to: "#beta", text: "the salaries", slices })
      const { message } = await marie.account.messages.get(id)
      await ben.readTexts()

      expect(await paul.account.messages.unsend(id)).toMatchObject({
        readBy: ["ben"],
        deletedFor: ["marie"],
        state: "open",
      })
      await expect(marie.account.messages.get(id)).rejects.toThrow("unknown_message")
      await expect(marie.account.messages.slice(message, 0)).rejects.toThrow("slice_missing")
      expect(String((await ben.account.messages.slice(message, 0)).data)).toBe("all the salaries")
      expect([await found(paul), await found(ben), await found(marie)]).toEqual([1, 1, 0])
      await ben.account.messages.answer({ messageId: id, outcome: "decline", consent: yes })
      expect((await paul.account.messages.get(id)).item.state).toBe("declined")
    })

    test("an unsent answer opens its ask again, an unsent ask is withdrawn, and queued mail never leaves", async () => {
      const relay = await newRelay()
      const { paul, marie } = await relay.paired("paul", "marie")
      const waiting = { timeoutSeconds: 0, over: new AbortController().signal }
      const ask = async () => (await paul.account.messages.ask({ to: "marie", text: "which port?" }, waiting)).sent.id
      const asked = await ask()
      const { id } = await marie.account.messages.answer({ messageId: asked, text: "wrong", consent: yes })
      await marie.account.messages.unsend(id)
      expect((await paul.account.messages.get(asked)).item.state).toBe("open")
      expect(await paul.account.messages.unsend(await ask())).toMatchObject({ state: "withdrawn" })

      await shutDown(paul)
      relay.wire.down = true
      const queued = await paul.again().send("marie", "oops")
      relay.wire.down = false
      expect(await paul.again().account.messages.unsend(queued.id)).toMatchObject({ queued: true })
      expect(await marie.readTexts()).toEqual([])
    })
  },
  ["embedded"],
)

afterEachLoss((newRelay, backUp) => {
  test("an unsent message neither comes back nor is sent again, whoever connects first", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const desktop = await secondMachine(paul)
    await shutDown(paul, marie, desktop)
    const inBackup = await send(paul, "marie", "in the backup")
    const restore = await backUp(relay, paul)
    await send(desktop, "marie", "wanted")
    const later = await send(desktop, "marie", "after the backup")
    for (const { id } of [inBackup, later]) await once(paul, ({ account }) => account.messages.unsend(id))
    const epoch = await relay.query("select epoch from relay")
    await connect(paul, marie)
    expect(await relay.query("select epoch from relay")).toEqual(epoch)
    await restore()

    expect(await readTexts(marie)).toEqual([])
    await connect(desktop, paul)
    expect(await readTexts(marie)).toEqual(["wanted"])
    expect(await relay.query(`select id from messages where id = '${later.id}'`)).toBeNull()
  })
})
