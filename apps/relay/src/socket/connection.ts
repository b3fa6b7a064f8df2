import type { Duplex } from "node:stream"
import {
  corkForThisTick,
  isFinal,
  KIB,
  MIB,
  parseJson,
  type RandomId,
  Refused,
  type RelayEvent,
  RequestFrame,
  randomId,
} from "@crosstalk/protocol"
import type { WebSocket } from "@fastify/websocket"
import pLimit, { type LimitFunction } from "p-limit"
import type { ReportFailure } from "../failure.ts"
import type { Identity } from "../identity/login.ts"
import type { RelaySession } from "./relay-session.ts"

const MAX_GUEST_FRAME_BYTES = 48 * KIB
/** Past either limit, the socket is not read until some requests have been answered. */
const MAX_UNANSWERED = 1024
const MAX_UNANSWERED_BYTES = 4 * MIB
const QUERIES_AT_ONCE = 4
/** These share the group commit or touch no table, and their replies are small. */
export const BATCHED = new Set(["send", "mail.mark", "mail.received"])
const GOING_AWAY = 1001
const TOO_BIG = 1009

export interface Member extends Identity {
  session: RelaySession
}

export type Answer = (connection: Connection, type: string, params: unknown) => Promise<object>

/**
 * One socket: frames in, replies and events out. A bad frame is refused and the socket stays open.
 * A client that floods it, or does not read its replies, only slows itself.
 */
export class Connection {
  /** Also the nonce that its login must sign. */
  readonly id: RandomId = randomId()
  readonly socket: WebSocket
  /** The client's network, by which limits are counted. See `networkOf`. */
  readonly address: string
  member: Member | undefined
  /** Heartbeats since the other side was last heard. */
  silentBeats = 0
  readonly #transport: Duplex
  readonly #answer: Answer
  readonly #reportFailure: ReportFailure
  #queries: LimitFunction | undefined
  #unanswered = 0
  #unansweredBytes = 0
  /** A guest's bytes received since the chunk that ended the last frame. Undefined while that chunk is being read. */
  #partialFrameBytes: number | undefined = 0
  #draining = false

  constructor(socket: WebSocket, transport: Duplex, address: string, answer: Answer, reportFailure: ReportFailure) {
    this.socket = socket
    this.#transport = transport
    this.address = address
    this.#answer = answer
    this.#reportFailure = reportFailure
    socket.on("pong", () => {
      this.silentBeats = 0
    })
    socket.on("message", (data: Buffer) => this.#receive(data))
    transport.on("data", this.#meterGuest)
  }

  get open(): boolean {
    return this.socket.readyState === this.socket.OPEN
  }

  push(event: RelayEvent): void {
    // A hint can be dropped for a client that is not reading. Offers have a window of their own.
    if (event.event.endsWith("_changed") && this.socket.bufferedAmount > MAX_UNANSWERED_BYTES) return
    this.#send(event)
  }

  /** Sends the refusal, then closes the socket. */
  refuse({ refusal }: Refused): void {
    this.#send({ refusal })
    this.#closeNow()
  }

  /** Takes no more requests, and closes once those that it has are answered. */
  drain(): void {
    this.#draining = true
    if (this.#unanswered === 0) this.socket.close(GOING_AWAY)
  }

  /**
   * Cuts off a guest's oversized frame early: ws would buffer up to a member's limit first. This listener runs after ws
   * has read each chunk.
   */
  readonly #meterGuest = ({ length }: Buffer): void => {
    if (this.member) return void this.#transport.off("data", this.#meterGuest)
    this.#partialFrameBytes = this.#partialFrameBytes === undefined ? 0 : this.#partialFrameBytes + length
    if (this.#partialFrameBytes > MAX_GUEST_FRAME_BYTES) this.#closeNow(TOO_BIG)
  }

  /** Closes once pending writes are flushed, without waiting for the close handshake. */
  #closeNow(code?: number): void {
    this.socket.close(code)
    setImmediate(() => this.socket.terminate())
  }

  async #receive(data: Buffer): Promise<void> {
    if (!this.open || this.#draining) return
    if (!this.member && data.length > MAX_GUEST_FRAME_BYTES) return this.#closeNow(TOO_BIG)
    this.#partialFrameBytes = undefined
    const bytes = data.length
    const frame = parseJson(RequestFrame, data.toString())
    this.#count(1, bytes)
    if (frame && !BATCHED.has(frame.type)) {
      this.#queries ??= pLimit(QUERIES_AT_ONCE)
      await this.#queries(() => (this.open ? this.#reply(frame) : undefined))
    } else {
      await this.#reply(frame)
    }
    this.#count(-1, -bytes)
    if (this.#draining) this.drain()
  }

  async #reply(frame: { ref: number; type: string; params?: unknown } | undefined): Promise<void> {
    try {
      if (!frame) throw new Refused({ code: "malformed_frame", field: "" })
      await this.#send({ ref: frame.ref, result: await this.#answer(this, frame.type, frame.params) })
    } catch (error) {
      if (!(error instanceof Refused)) this.#reportFailure(error)
      const { refusal } = error instanceof Refused ? error : new Refused({ code: "relay_unavailable" })
      await this.#send({ ref: frame?.ref, refusal, final: isFinal(refusal) })
    }
  }

  #count(requests: number, bytes: number): void {
    this.silentBeats = 0
    this.#unanswered += requests
    this.#unansweredBytes += bytes
    const full =
      this.#unanswered >= (this.member ? MAX_UNANSWERED : QUERIES_AT_ONCE) ||
      this.#unansweredBytes >= MAX_UNANSWERED_BYTES
    if (full) this.socket.pause()
    else if (this.socket.isPaused) this.socket.resume()
  }

  /** Resolves once the frame has been written out, or never can be. */
  #send(frame: object): Promise<unknown> | undefined {
    if (!this.open) return undefined
    corkForThisTick(this.#transport)
    return new Promise((resolve) => this.socket.send(JSON.stringify(frame), resolve))
  }
}
