import { randomBytes } from "node:crypto"
import type { Parts } from "@crosstalk/client/parts"
import {
  ENVELOPE_FORMAT,
  encodeFrame,
  KIB,
  MAX_FRAME_BYTES,
  MAX_RECIPIENTS,
  PROTOCOL_VERSION,
  type Route,
  randomId,
  SOCKET_PATH,
  sign,
} from "@crosstalk/protocol"
import WebSocket from "ws"
import { type Frame, frameIn } from "./wire.ts"

export const LARGEST_BODY = "x".repeat(MAX_FRAME_BYTES - 64 * KIB)

const blindName = (): string => randomBytes(16).toString("base64url")

export function sessionReport(more: object = {}) {
  const status = { state: "idle", wakeable: true, headless: false, hidden: false, overBudget: [] }
  return { id: randomId(), name: blindName(), card: "a.b.c", ...status, ...more }
}

/** A socket that can have any number of requests under way. */
export class FloodSocket {
  readonly socket: WebSocket
  readonly closed: Promise<void>
  readonly events: Frame[] = []
  readonly #waiting = new Map<number, (reply: Frame) => void>()
  #ref = 0

  constructor(url: string) {
    this.socket = new WebSocket(url + SOCKET_PATH)
    this.socket.on("error", () => {})
    this.socket.on("message", (data, binary) => {
      const frame = frameIn(data, binary)
      if (frame.event) this.events.push(frame)
      this.#waiting.get(frame.ref)?.(frame)
      this.#waiting.delete(frame.ref)
    })
    this.closed = new Promise((resolve) => this.socket.on("close", () => resolve()))
    this.closed.then(() => {
      for (const resolve of this.#waiting.values()) resolve({})
    })
  }

  /** Resolves to the reply, or to an empty one if the socket closes first. */
  async request(type: string, params: object): Promise<Frame> {
    if (this.socket.readyState !== WebSocket.OPEN) return {}
    const ref = ++this.#ref
    this.socket.send(encodeFrame({ ref, type, params }))
    return new Promise((resolve) => this.#waiting.set(ref, resolve))
  }
}

/** A member whose client makes valid requests, with no restraint. */
export class Flooder {
  readonly parts: Parts
  readonly #url: string
  readonly #sockets = new Set<WebSocket>()
  #stopped = false

  constructor(url: string, parts: Parts) {
    this.#url = url
    this.parts = parts
  }

  async guest(): Promise<FloodSocket> {
    const guest = new FloodSocket(this.#url)
    this.#sockets.add(guest.socket.on("close", () => this.#sockets.delete(guest.socket)))
    await new Promise((resolve) => guest.socket.once("message", resolve).once("close", resolve))
    if (this.#stopped) guest.socket.terminate()
    return guest
  }

  async login(): Promise<FloodSocket> {
    const member = await this.guest()
    const challenge = { nonce: member.events[0]?.nonce, origin: this.#url }
    const proof = await sign("login", challenge, this.parts.contacts.device.signing)
    await member.request("login", { protocol: PROTOCOL_VERSION, client: "1", proof })
    return member
  }

  async logins(count: number): Promise<FloodSocket[]> {
    const members: FloodSocket[] = []
    while (members.length < count) members.push(await this.login())
    return members
  }

  /** Mail to themselves: a delivery for each route. By default, as many as an envelope can have. */
  envelope(body: string, routes: Route[] = Array.from({ length: MAX_RECIPIENTS }, () => ({ session: blindName() }))) {
    const { id: person, state } = this.parts.contacts.me
    const to = routes.map((route) => ({ person, mailKey: state.mailKey.publicKey, route }))
    return { v: ENVELOPE_FORMAT, id: randomId(), kind: "message", intent: "fyi", to, body }
  }

  /** Closes every socket, and any that opens later. */
  stop(): void {
    this.#stopped = true
    for (const socket of this.#sockets) socket.terminate()
  }
}
