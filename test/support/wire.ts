import { createServer } from "node:http"
import { decodeFrame, encodeFrame, SOCKET_PATH, splitFrame } from "@crosstalk/protocol"
import WebSocket, { WebSocketServer } from "ws"
import { listenOnLoopback } from "./ports.ts"

/** A frame, as JSON. Tests reach into it freely. */
export type Frame = ReturnType<typeof JSON.parse>

export const frameIn = (data: WebSocket.RawData, binary: boolean): Frame =>
  decodeFrame(splitFrame(data as Buffer, binary))

export interface Crossing {
  /** The id of whoever logged in on this connection. */
  person?: string
  /** The type of the request that a reply answers. */
  answers?: string
  cut(): void
}

/** Gives the frames to pass on in this one's place. */
export type Tamper = (frame: Frame, crossing: Crossing) => Frame[]

/** Stands between clients and a real relay, as a bad network or a lying relay would. */
export class Wire {
  url = ""
  target = ""
  toClient: Tamper = (frame) => [frame]
  toRelay = (frame: Frame): Frame => frame
  /** While true, every connection is refused. */
  down = false
  readonly #links = new Set<{ crossing: Crossing; frozen: boolean }>()
  readonly #server = createServer()

  async start(): Promise<this> {
    const sockets = new WebSocketServer({ server: this.#server, autoPong: false, verifyClient: () => !this.down })
    sockets.on("connection", (client) => this.#join(client))
    this.url = `http://127.0.0.1:${await listenOnLoopback(this.#server)}`
    return this
  }

  /** This person's open sockets stay open, and nothing crosses them again. */
  freeze(person: string): void {
    for (const link of this.#links) link.frozen ||= link.crossing.person === person
  }

  cut(person?: string): void {
    for (const { crossing } of this.#links) if (crossing.person === (person ?? crossing.person)) crossing.cut()
  }

  close(): void {
    this.cut()
    this.#server.close()
  }

  #join(client: WebSocket): void {
    const relay = new WebSocket(this.target + SOCKET_PATH, { autoPong: false })
    const asked = new Map<number, string>()
    const crossing: Crossing = {
      cut: () => {
        client.terminate()
        relay.terminate()
        this.#links.delete(link)
      },
    }
    const link = { crossing, frozen: false }
    this.#links.add(link)
    relay.on("ping", () => link.frozen || client.ping())
    client.on("pong", () => link.frozen || relay.pong())
    client.on("message", (data, binary) => {
      const frame = this.toRelay(frameIn(data, binary))
      asked.set(frame.ref, frame.type)
      if (!link.frozen) relay.send(encodeFrame(frame))
    })
    relay.on("message", (data, binary) => {
      const frame = frameIn(data, binary)
      crossing.answers = asked.get(frame.ref)
      if (crossing.answers === "login") crossing.person = frame.result?.person
      if (!link.frozen) for (const passed of this.toClient(frame, crossing)) client.send(encodeFrame(passed))
    })
    for (const [socket, other] of [
      [client, relay],
      [relay, client],
    ] as const) {
      socket.on("error", () => {})
      socket.on("close", (code) => link.frozen || (code === 1000 ? other.close(code) : crossing.cut()))
    }
  }
}
