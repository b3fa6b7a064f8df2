import { once } from "node:events"
import { HOUR_MS, PROTOCOL_VERSION, sign } from "@crosstalk/protocol"
import { expect, onTestFinished, test, vi } from "vitest"
import { rawSocket } from "../support/raw-socket.ts"
import { onEachDatabase } from "../support/relay.ts"
import * as future from "./future.ts"

onEachDatabase((newRelay) => {
  /** Paul has one message queued, whose every send gets a refusal that he does not know. */
  async function refusedWith(final: boolean) {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    const envelope = await future.envelope(paul, marie, {})
    paul.parts.outbox.put({ envelope, slices: [] })
    relay.wire.toClient = (frame, { answers }) => [
      answers === "send" && frame.result.id === envelope.id
        ? { ref: frame.ref, refusal: { code: "legal_hold" }, final }
        : frame,
    ]
    return { paul, refusals: () => paul.parts.outbox.list().map(({ refusedWith }) => refusedWith) }
  }

  test("an unknown refusal that is final takes that message out of the queue", async () => {
    const { paul, refusals } = await refusedWith(true)
    expect(await paul.send("marie", "next")).toMatchObject({ status: "stored" })
    expect(refusals()).toEqual([expect.objectContaining({ name: "legal_hold" })])
  })

  test("one that is not final keeps the queue in order, for an hour at most", async () => {
    const { paul, refusals } = await refusedWith(false)
    const next = await paul.send("marie", "next")
    expect([next.status, refusals()]).toEqual(["queued", [undefined, undefined]])

    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + HOUR_MS + 1 })
    onTestFinished(() => void vi.useRealTimers())
    await paul.parts.outbox.flush()
    expect([await paul.statusOf(next.id), refusals()]).toEqual([
      "stored",
      [expect.objectContaining({ name: "legal_hold" })],
    ])
  })

  test("unknown features, events, states and statuses do no harm", async () => {
    const relay = await newRelay()
    const { paul, marie } = await relay.paired("paul", "marie")
    await marie.session({ name: "api" })
    const words = { state: "paused", status: "archived", reason: "policy", landing: "tomorrow", prospect: "soon" }
    relay.wire.toClient = (frame) => [
      ...(frame.event === "hello" ? [] : [{ event: "typing" }]),
      { ...JSON.parse(JSON.stringify(frame), (key, value) => words[key] ?? value), features: ["binary"] },
    ]
    const again = paul.again()
    expect((await again.peers())[0].sessions).toMatchObject([{ name: "api", state: "unknown" }])
    const over = AbortSignal.timeout(HOUR_MS)
    const { sent, why } = await again.account.messages.ask({ to: "marie", text: "why?" }, { timeoutSeconds: 0, over })
    expect([sent.status, why]).toEqual(["stored", "timeout"])
    expect((await again.account.messages.receipts(sent.id)).messages).toMatchObject([
      { state: "unknown", recipients: [{ status: "unknown", reason: "unknown" }] },
    ])
    expect(await marie.peek(true)).toMatchObject([{ item: { state: "unknown" } }])
  })

  test("a client may offer features, and a binary frame that makes no sense is refused alone", async () => {
    const relay = await newRelay()
    const { paul } = await relay.paired("paul")
    const { socket, hello } = await rawSocket(relay)
    const proof = await sign(
      "login",
      { nonce: hello.nonce, origin: relay.wire.url },
      paul.parts.contacts.device.signing,
    )
    socket.send(Buffer.from([0, 1, 255]))
    expect(JSON.parse(String((await once(socket, "message"))[0])).refusal.code).toBe("malformed_frame")
    const params = { protocol: PROTOCOL_VERSION, client: "9.1.0", proof, features: ["binary"] }
    socket.send(JSON.stringify({ ref: 1, type: "login", params }))
    expect(JSON.parse(String((await once(socket, "message"))[0])).result).toEqual({ person: paul.id })
  })
})
