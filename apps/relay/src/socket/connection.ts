import type { Duplex } from "node:stream"
import {
  corkForThisTick,
  decodeFrame,
  encodeFrame,
  isFinal,
  KIB,
  MIB,
  type RandomId,
  Refused,
  type RelayEvent,
  RequestFrame,
  randomId,
  SECOND_MS,
  type SplitFrame,
  splitFrame,
} from "@crosstalk/protocol"
import type { WebSocket } from "@fastify/websocket"
import pLimit, { type LimitFunction } from "p-limit"
import type { ReportFailure } from "../failure.ts"
import type { Identity } from "../identity/login.ts"
import { TokenBucket } from "../token-bucket.ts"
import type { Allowance, Allowances } from "./allowance.ts"
import { weighFrame } from "./frame-weight.ts"
import type { RelaySession } from "./relay-session.ts"

const MAX_GUEST_FRAME_BYTES = 48 * KIB
/** Past either limit, the socket is not read until some requests have been answered. */
const MAX_UNANSWERED = 1024
const MAX_UNANSWERED_BYTES = 4 * MIB
const QUERIES_AT_ONCE = 4
/** These share the group commit or touch no table, and their replies are small. */
const BATCHED = new Set(["send", "mail.mark", "mail.received"])
/** What a chunk from the network takes in memory, beside its bytes. */
const CHUNK_OVERHEAD_BYTES = 256
const CONTROL_FRAMES_AT_ONCE = 100
const CONTROL_FRAMES_PER_MS = 50 / SECOND_MS
/** The handshake and the signature check, which came before it was known whose they were. */
const LOGIN_MS = 4
/** Charged for a socket that breaks a limit, so that a loop of reconnections is slow. */
const CUT_MS = 50
const GOING_AWAY = 1001
const POLICY_VIOLATION = 1008
const TOO_BIG = 1009

export interface Member extends Identity {
  session: RelaySession
}

export type Answer = (connection: Connection, type: string, params: unknown) => Promise<object>

interface ConnectionServices {
  answer: Answer
  allowances: Allowances
  reportFailure: ReportFailure
}

type Frame = { ref: number; type: string; params?: unknown }

/**
 * One socket: frames in, replies and events out. A bad frame is refused and the socket stays open.
 * A client that floods it, or does not read its replies, only slows its own person.
 */
export class Connection {
  /** Also the nonce that its login must sign. */
  readonly id: RandomId = randomId()
  readonly socket: WebSocket
  /** The client's network, by which limits are counted. See `networkOf`. */
  readonly address: string
  /** Heartbeats since the other side was last heard. */
  silentBeats = 0
  readonly #transport: Duplex
  readonly #services: ConnectionServices
  #member: Member | undefined
  #allowance: Allowance
  #queries: LimitFunction | undefined
  #unanswered = 0
  #unansweredBytes = 0
  /** Bytes received since the chunk that ended the last frame. */
  #partialFrameBytes = 0
  #frameEnded = false
  #login: "untried" | "waiting" | "tried" = "untried"
  #draining = false

  constructor(socket: WebSocket, transport: Duplex, address: string, services: ConnectionServices) {
    this.socket = socket
    this.#transport = transport
    this.address = address
    this.#services = services
    this.#allowance = services.allowances.join(address, this)
    const controlFrames = new TokenBucket(CONTROL_FRAMES_AT_ONCE, CONTROL_FRAMES_PER_MS)
    const heard = (): void => {
      this.silentBeats = 0
      if (!controlFrames.take(1)) this.#closeNow(POLICY_VIOLATION)
    }
    socket.on("ping", heard).on("pong", heard)
    socket.on("message", (data: Buffer, binary) => this.#receive(data, binary))
    socket.on("close", () => this.#leaveAllowance())
    transport.on("data", ({ length }: Buffer) => this.#meter(length))
    this.updateFlow()
  }

  get open(): boolean {
    return this.socket.readyState === this.socket.OPEN
  }

  get member(): Member | undefined {
    return this.#member
  }

  get allowance(): Allowance {
    return this.#allowance
  }

  admit(member: Member): void {
    this.#leaveAllowance()
    this.#member = member
    this.#allowance = this.#services.allowances.join(member.person, this)
    this.updateFlow()
  }

  /** Resolves once the event has been written out, or never can be. */
  push(event: RelayEvent): Promise<unknown> | undefined {
    // A hint can be dropped for a client that is not reading. Offers have a window of their own.
    const behind = this.#allowance.unsent.full && this.socket.bufferedAmount > 0
    return behind && event.event.endsWith("_changed") ? undefined : this.#send(event)
  }

  updateFlow(): void {
    const full =
      this.#allowance.full ||
      this.#login === "waiting" ||
      this.#unanswered >= (this.member ? MAX_UNANSWERED : QUERIES_AT_ONCE) ||
      this.#unansweredBytes >= MAX_UNANSWERED_BYTES
    if (full) this.socket.pause()
    else if (this.socket.isPaused) this.socket.resume()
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

  /** Counts the frame that ws is still buffering. It runs after ws has read each chunk. */
  #meter(chunkBytes: number): void {
    const ended = this.#frameEnded
    this.#frameEnded = false
    if (ended || !this.open) return
    this.#partialFrameBytes += chunkBytes + CHUNK_OVERHEAD_BYTES
    this.#allowance.arriving.hold(chunkBytes + CHUNK_OVERHEAD_BYTES)
    const tooBig = !this.member && this.#partialFrameBytes > 2 * MAX_GUEST_FRAME_BYTES
    if (!tooBig && !this.#allowance.arriving.full) return
    this.#forgetPartialFrame()
    this.#closeNow(tooBig ? TOO_BIG : POLICY_VIOLATION)
  }

  #forgetPartialFrame(): void {
    this.#allowance.arriving.release(this.#partialFrameBytes)
    this.#partialFrameBytes = 0
  }

  #leaveAllowance(): void {
    this.#forgetPartialFrame()
    this.#services.allowances.leave(this.member?.person ?? this.address, this)
  }

  /** Closes once pending writes are flushed, without waiting for the close handshake. */
  #closeNow(code?: number): void {
    if (!this.open) return
    if (code) this.#allowance.time.spend(CUT_MS)
    this.socket.close(code)
    setImmediate(() => this.socket.terminate())
  }

  async #receive(data: Buffer, binary: boolean): Promise<void> {
    this.#frameEnded = true
    this.#forgetPartialFrame()
    if (!this.open || this.#draining) return
    if (!this.member && data.length > MAX_GUEST_FRAME_BYTES) return this.#closeNow(TOO_BIG)
    const { bytes, done } = this.#begin(splitFrame(data, binary))
    const allowance = this.#allowance
    this.#count(allowance, 1, bytes)
    await done
    this.#count(allowance, -1, -bytes)
    if (this.#draining) this.drain()
  }

  /** Not async, so that the frame's text is not kept while its request waits. */
  #begin(split: SplitFrame): { bytes: number; done: Promise<void> } {
    const { bytes, ms, parsable } = weighFrame(split)
    return { bytes, done: this.#serve(parsable ? RequestFrame.safeParse(decodeFrame(split)).data : undefined, ms) }
  }

  async #serve(frame: Frame | undefined, ms: number): Promise<void> {
    if (frame?.type === "login" && this.#login === "untried") return this.#serveLogin(frame)
    const waiting = this.#allowance.time.pay(ms, () => this.open)
    if (waiting) await waiting
    if (waiting && !this.open) return
    if (!frame || BATCHED.has(frame.type)) return void (await this.#send(await this.#replyTo(frame)))
    this.#queries ??= pLimit(QUERIES_AT_ONCE)
    await this.#queries(async () => {
      // In an array, so that the query's turn ends when its reply is queued, and not when that has been written.
      const answer = async () => (this.open ? [this.#send(await this.#replyTo(frame))] : [])
      if (this.open) await Promise.all(await this.#allowance.query(answer))
    })
  }

  /** Charged afterwards, to the person, so that one who reconnects in a loop delays nobody else at their address. */
  async #serveLogin(frame: Frame): Promise<void> {
    this.#login = "waiting"
    const reply = await this.#replyTo(frame)
    if (this.member) await this.#allowance.time.pay(LOGIN_MS, () => this.open)
    else this.#allowance.time.spend(LOGIN_MS)
    this.#login = "tried"
    await this.#send(reply)
  }

  async #replyTo(frame: Frame | undefined): Promise<object> {
    try {
      if (!frame) throw new Refused({ code: "malformed_frame", field: "" })
      return { ref: frame.ref, result: await this.#services.answer(this, frame.type, frame.params) }
    } catch (error) {
      if (!(error instanceof Refused)) this.#services.reportFailure(error)
      const { refusal } = error instanceof Refused ? error : new Refused({ code: "relay_unavailable" })
      return { ref: frame?.ref, refusal, final: isFinal(refusal) }
    }
  }

  #count(allowance: Allowance, requests: number, bytes: number): void {
    this.silentBeats = 0
    this.#unanswered += requests
    this.#unansweredBytes += bytes
    allowance.countUnanswered(bytes)
    this.updateFlow()
  }

  /** Resolves once the frame has been written out, or never can be. */
  #send(frame: object): Promise<unknown> | undefined {
    if (!this.open) return undefined
    corkForThisTick(this.#transport)
    const encoded = encodeFrame(frame)
    const [{ unsent }, bytes] = [this.#allowance, encoded.length + CHUNK_OVERHEAD_BYTES]
    unsent.hold(bytes)
    return new Promise((resolve) => this.socket.send(encoded, resolve)).then(() => unsent.release(bytes))
  }
}
