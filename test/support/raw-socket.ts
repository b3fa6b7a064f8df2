import { on } from "node:events"
import { PROTOCOL_VERSION, SOCKET_PATH, sign } from "@crosstalk/protocol"
import { onTestFinished } from "vitest"
import WebSocket from "ws"
import type { Person } from "./person.ts"
import type { TestRelay } from "./relay.ts"
import { frameIn } from "./wire.ts"

/** A socket straight to the relay, on which a test can say anything. */
export async function rawSocket(relay: TestRelay, headers: Record<string, string> = {}) {
  const socket = new WebSocket(relay.wire.target + SOCKET_PATH, { headers })
  onTestFinished(() => socket.terminate())
  const frames = on(socket, "message")
  const next = async () => frameIn(...((await frames.next()).value as Parameters<typeof frameIn>))
  const exchange = async (frame: unknown) => {
    socket.send(typeof frame === "string" ? frame : JSON.stringify(frame))
    for (;;) {
      const reply = await next()
      if (!reply.event) return reply
    }
  }
  const hello = await next()
  const login = async ({ parts }: Person) => {
    const proof = await sign("login", { nonce: hello.nonce, origin: relay.wire.url }, parts.contacts.device.signing)
    return exchange({ ref: 1, type: "login", params: { protocol: PROTOCOL_VERSION, client: "1", proof } })
  }
  return { socket, exchange, hello, login }
}
