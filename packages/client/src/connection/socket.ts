import type { Writable } from "node:stream"
import {
  corkForThisTick,
  decodeFrame,
  encodeFrame,
  Hello,
  KIB,
  type Params,
  PROTOCOL_VERSION,
  Refused,
  RelayEvent,
  ReplyFrame,
  type RequestType,
  type Result,
  refusalIn,
  requests,
  SECOND_MS,
  type Signer,
  SOCKET_PATH,
  sign,
  splitFrame,
} from "@crosstalk/protocol"
import WebSocket from "ws"
import * as z from "zod"
import { VERSION } from "../base/version.ts"
import { trustFor } from "./certificates.ts"
import { connectionFailed, type Obstacle, tunnelRefused, upgradeRefused } from "./obstacles.ts"
import { proxyAgentFor } from "./proxy.ts"

/** How long the relay may send nothing while a request is pending. */
const PATIENCE_MS = 6 * SECOND_MS
const SLOWEST_UPLOAD_BYTES_PER_MS = (16 * KIB) / SECOND_MS
const GOODBYE_MS = 300

const Frame = z.looseObject({ ...ReplyFrame.shape, event: z.string().optional() })

interface Waiting {
  resolve(result: unknown): void
  reject(error: Refused): void
  overdueAt: number
}

export interface Requester {
  request<Type extends RequestType>(type: Type, params: Params<Type>): Promise<Result<Type>>
}

/** One WebSocket to the relay, from its hello to its close. Every failure of the link is `unreachable`. */
export class RelaySocket implements Requester {
  readonly relay: string
  readonly hello: Promise<Hello>
  readonly closed: Promise<void>
  /** Wall-clock time, so that a sleep counts as silence. */
  lastHeard = Date.now()
  onEvent: (event: RelayEvent) => void = () => {}
  readonly #socket: WebSocket
  readonly #patienceMs: number
  readonly #waiting = new Map<number, Waiting>()
  #transport: Writable | undefined
  /** As `lastHeard`, by the monotonic clock. */
  #heardAt = 0
  #watching: NodeJS.Timeout | undefined
  #nextRef = 1
  #failure: Refused | undefined

  static async dial(relay: string, patienceMs = PATIENCE_MS): Promise<RelaySocket> {
    const agent = await proxyAgentFor(relay)
    const webSocket = new WebSocket(relay + SOCKET_PATH, { agent, perMessageDeflate: false, ...trustFor(relay) })
    const socket = new RelaySocket(relay, webSocket, patienceMs)
    webSocket.on("error", (error) => socket.#fail(connectionFailed(error, relay, !!agent)))
    webSocket.on("unexpected-response", (_request, response) => socket.#fail(upgradeRefused(response)))
    agent?.on("proxyConnect", ({ statusCode }) => statusCode === 200 || socket.#fail(tunnelRefused(statusCode, relay)))
    return socket
  }

  private constructor(relay: string, socket: WebSocket, patienceMs: number) {
    this.relay = relay
    this.#socket = socket
    this.#patienceMs = patienceMs
    // Counts bytes and not frames, so that a large frame on a slow link is not taken for silence.
    socket.on("upgrade", (response) =>
      socket.on("open", () => {
        this.#transport = response.socket.on("data", () => {
          this.lastHeard = Date.now()
          this.#heardAt = performance.now()
        })
      }),
    )
    socket.on("message", (data: Buffer, binary) => this.#receive(decodeFrame(splitFrame(data, binary))))
    this.closed = new Promise((resolve) => socket.on("close", () => resolve(this.cut("the connection closed"))))
    this.hello = this.#answerTo(0, 0).then((frame) => this.#greeting(frame))
    // Whoever awaits `hello` gets the failure.
    this.hello.catch(() => this.cut("no greeting"))
  }

  async request<Type extends RequestType>(type: Type, params: Params<Type>): Promise<Result<Type>> {
    if (this.#failure) throw this.#failure
    const ref = this.#nextRef++
    const frame = encodeFrame({ ref, type, params })
    if (this.#transport) corkForThisTick(this.#transport)
    this.#socket.send(frame)
    const { data } = requests[type].result.safeParse(await this.#answerTo(ref, frame.length))
    if (!data) throw this.#unreachable("its answer made no sense")
    return data as Result<Type>
  }

  async challenge(purpose: "login" | "link-visit" | "recovery", signer: Signer): Promise<string> {
    return sign(purpose, { nonce: (await this.hello).nonce, origin: this.relay }, signer)
  }

  async login(
    device: Signer,
    known?: Pick<Params<"login">, "person" | "lastSent" | "rulings" | "unsendings">,
  ): Promise<Result<"login">> {
    const proof = await this.challenge("login", device)
    return this.request("login", { protocol: PROTOCOL_VERSION, client: VERSION, proof, ...known })
  }

  /** Starts the close handshake, and waits only briefly for the relay's reply. */
  async close(): Promise<void> {
    this.#socket.close(1000)
    const timer = setTimeout(() => this.cut("closed"), GOODBYE_MS)
    await this.closed
    clearTimeout(timer)
  }

  /** As `close`, without the round trip. Only a session must know that the relay has heard, and freed its name. */
  async hangUp(): Promise<void> {
    this.#transport?.once("finish", () => this.cut("closed"))
    const closing = this.close()
    this.#transport?.end()
    await closing
  }

  cut(cause: string): void {
    this.#fail({ cause })
  }

  #fail(obstacle: Obstacle): void {
    this.#failure ??= new Refused({ code: "unreachable", relay: this.relay, ...obstacle })
    this.#socket.terminate()
    for (const { reject } of this.#waiting.values()) reject(this.#failure)
    this.#waiting.clear()
    clearTimeout(this.#watching)
  }

  #answerTo(ref: number, sentBytes: number): Promise<unknown> {
    const overdueAt = performance.now() + this.#patienceMs + sentBytes / SLOWEST_UPLOAD_BYTES_PER_MS
    if (!this.#watching) this.#watch(this.#patienceMs)
    return new Promise((resolve, reject) => this.#waiting.set(ref, { resolve, reject, overdueAt }))
  }

  /**
   * One timer serves every request. The socket is cut when a request times out and the relay has been silent for as
   * long.
   */
  #watch(delayMs: number): void {
    const check = (): void => {
      this.#watching = undefined
      if (this.#waiting.size === 0 || this.#failure) return
      let overdueAt = Number.POSITIVE_INFINITY
      for (const waiting of this.#waiting.values()) overdueAt = Math.min(overdueAt, waiting.overdueAt)
      const leftMs = Math.max(overdueAt, this.#heardAt + this.#patienceMs) - performance.now()
      if (leftMs > 0) this.#watch(Math.min(leftMs, this.#patienceMs))
      else this.cut("no answer")
    }
    // `setImmediate` lets bytes that arrived while our event loop was blocked be counted first.
    this.#watching = setTimeout(() => setImmediate(check), delayMs)
  }

  #take(ref: number): Waiting | undefined {
    const waiting = this.#waiting.get(ref)
    this.#waiting.delete(ref)
    return waiting
  }

  #receive(decoded: unknown): void {
    const { data: frame } = Frame.safeParse(decoded)
    if (!frame) return
    if (frame.event === "hello") {
      this.#take(0)?.resolve(frame)
    } else if (frame.event !== undefined) {
      const { data } = RelayEvent.safeParse(frame)
      if (data) this.onEvent(data)
    } else {
      // A refusal in place of the greeting says why the relay will not take this connection.
      const waiting = this.#take(frame.ref ?? 0)
      if (frame.refusal) waiting?.reject(new Refused(refusalIn(frame)))
      else waiting?.resolve(frame.result)
    }
  }

  /** The version is read first: the rest of a newer hello may have another shape. */
  #greeting(frame: unknown): Hello {
    const protocol = Hello.pick({ protocol: true }).safeParse(frame).data?.protocol ?? PROTOCOL_VERSION
    if (protocol !== PROTOCOL_VERSION) {
      throw new Refused({ code: "version_mismatch", upgrade: protocol > PROTOCOL_VERSION ? "client" : "relay" })
    }
    const { data } = Hello.safeParse(frame)
    if (!data) throw this.#unreachable("it is not a crosstalk relay")
    return data
  }

  #unreachable(cause: string): Refused {
    return new Refused({ code: "unreachable", relay: this.relay, cause })
  }
}
