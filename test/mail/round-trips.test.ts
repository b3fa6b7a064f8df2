import { expect, test } from "vitest"
import { sharedProject } from "../support/project.ts"
import { onEachDatabase } from "../support/relay.ts"
import { until } from "../support/until.ts"
import type { Frame, Wire } from "../support/wire.ts"

/** Holds back the replies to these requests, or these events, until all have come. A client that waits in between never ends. */
function releaseTogether(wire: Wire, person: string, ...wanted: string[]): string[] {
  const held: Frame[] = []
  wire.toClient = (frame, crossing) => {
    const index = crossing.person === person ? wanted.indexOf(crossing.answers ?? frame.event) : -1
    if (index < 0) return [frame]
    wanted.splice(index, 1)
    held.push(frame)
    return wanted.length === 0 ? held.reverse() : []
  }
  return wanted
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

  test("mail that arrives during a call is in its count", async () => {
    const relay = await newRelay()
    const { ana, ben } = await relay.paired("ana", "ben")
    const anas = await ana.session()
    const awaited = releaseTogether(relay.wire, ana.id, "send", "mail.count", "offer")
    const sending = anas.use("send", { to: "ben", text: "Deployed" })
    await until(() => awaited.join() === "offer")
    await ben.send("ana", "Lunch?")
    expect(await sending).toMatch(/1 unread\]$/)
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
