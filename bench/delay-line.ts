import { connect, createServer, type Socket } from "node:net"
import { listenOnLoopback } from "@crosstalk/test/ports"

/** Gives the URL of the server on `port`, as if it were far away. Nothing is lost, and bandwidth has no limit. */
export async function delayLine(port: number, roundTripMs: number): Promise<string> {
  const later = (step: () => void): void => void setTimeout(step, roundTripMs / 2)
  const carry = (from: Socket, to: Socket): void => {
    from.on("data", (chunk) => later(() => to.write(chunk)))
    from.on("end", () => later(() => to.end()))
    from.on("error", () => later(() => to.destroy()))
  }
  const options = { allowHalfOpen: true, noDelay: true }
  const server = createServer(options, (client) => {
    client.on("error", () => {})
    // TCP's own handshake.
    setTimeout(() => {
      const relay = connect({ ...options, port, host: "127.0.0.1" })
      carry(client, relay)
      carry(relay, client)
    }, roundTripMs)
  })
  return `http://127.0.0.1:${await listenOnLoopback(server.unref())}`
}
