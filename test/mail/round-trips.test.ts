import { expect, test, vi } from "vitest"
import { sharedProject } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import type { Frame, Wire } from "../support/wire.ts"

/** Holds back the replies to these requests until all have come. A client that waits in between never ends. */
function releaseTogether(wire: Wire, person: string, ...wanted: string[]): void {
  const held: Frame[] = []
  wire.toClient = (frame, crossing) => {
    const index = crossing.person === person ? wanted.indexOf(crossing.answers ?? "") : -1
    if (index < 0) return [frame]
    wanted.splice(index, 1)
    held.push(frame)
    return wanted.length === 0 ? held : []
  }
}

onEachDatabase((newRelay) => {
  test("send, read and peers each wait for the relay once", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    await ben.send("ana", "Lunch?")
    const anas = await ana.session({ folder: sharedProject()() })

    releaseTogether(relay.wire, ana.id, "send", "mail.count")
    expect(await anas.use("send", { to: "ben", text: "Deployed" })).toMatch(/^stored .*1 unread\]$/s)
    releaseTogether(relay.wire, ana.id, "presence.get", "footprint.list", "mail.count")
    expect(await anas.use("peers")).toMatch(/ben \(ben\).*1 unread\]$/s)
    releaseTogether(relay.wire, ana.id, "mail.fetch", "mail.count")
    expect(await anas.use("read")).toMatch(/Lunch\?.*0 unread\]$/s)
  })

  test("a count in advance is asked for again only after mail came or went, a new connection, or a long wait", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    const { messages } = ana.account
    const { connection } = ana.parts
    // The last events of the pairing come before this reply.
    await messages.count()
    const now = vi.spyOn(performance, "now").mockReturnValue(performance.now())
    const request = vi.spyOn(connection, "request")
    const countsAround = async (work: () => unknown): Promise<number> => {
      const counts = () => request.mock.calls.filter(([type]) => type === "mail.count").length
      const before = counts()
      const count = messages.countInAdvance()
      await expect.poll(counts).toBe(before + 1)
      await work()
      await count()
      return counts() - before
    }

    expect(await countsAround(() => ana.send("ben", "Deployed"))).toBe(1)
    await ben.send("ana", "Lunch?")
    expect(await countsAround(() => ana.readTexts())).toBe(2)
    expect(await countsAround(() => connection.emit("event", { event: "retract", deliveries: [] }))).toBe(2)
    expect(await countsAround(() => connection.emit("up"))).toBe(2)
    expect(await countsAround(() => now.mockReturnValue(performance.now() + 1000))).toBe(2)
  })

  test("mail is out of the count while the relay has yet to confirm that it was read", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    for (const text of ["one", "two"]) await ben.send("ana", text)
    const [first] = await ana.peek()
    relay.wire.toRelay = (frame) => (frame.type === "mail.mark" ? { ...frame, params: { deliveries: [] } } : frame)
    releaseTogether(relay.wire, ana.id, "mail.mark", "mail.count")
    ana.account.messages.markRead([first.delivery])
    expect(await ana.account.messages.count()).toMatchObject({ here: 1, elsewhere: 0 })
  })

  test("an upload stops at a chunk that fails, and the message is queued", async () => {
    const relay = await newRelay()
    const { ana } = await relay.paired("ana", "ben")
    const request = vi.spyOn(ana.parts.connection, "request")
    const away = { refusal: { code: "relay_unavailable" }, final: false }
    // The refusal comes first, and the replies to the other chunks on the wire come after it.
    const held: Frame[] = []
    relay.wire.toClient = (frame, { answers }) => {
      if (answers !== "slice.put" || held.length === 4) return [frame]
      return held.push(frame) < 4 ? [] : [{ ref: held[0].ref, ...away }, ...held.slice(1)]
    }
    const slices = Array.from({ length: 16 }, () => ({ kind: "text", content: "a log" }) as const)
    expect(await ana.send("ben", "Logs", { slices })).toMatchObject({ status: "queued" })
    for (let trips = 0; trips < 6; trips++) await ana.account.messages.count()
    expect(request.mock.calls.filter(([type]) => type === "slice.put").length).toBeLessThan(8)
  })

  test("small slices go up side by side", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    releaseTogether(relay.wire, ana.id, "slice.put", "slice.put", "slice.put")
    const contents = ["first", "second", "third"]
    await ana.send("ben", "Logs", { slices: contents.map((content) => ({ kind: "text", content })) })
    const [{ message }] = await ben.peek()
    const slices = await Promise.all(contents.map((_, index) => ben.account.messages.slice(message, index)))
    expect(slices.map(({ data }) => String(data))).toEqual(contents)
  })
})
