import { EventEmitter } from "node:events"
import {
  DEAD_AFTER_HEARTBEATS,
  HEARTBEAT_MS,
  type Hello,
  MAX_RECONNECT_DELAY_MS,
  type Params,
  Refused,
  type RelayEvent,
  type RequestType,
  type Result,
  type Signer,
} from "@crosstalk/protocol"
import type { Membership } from "../store/device.ts"
import { RelaySocket, type Requester } from "./socket.ts"

const FIRST_RECONNECT_DELAY_MS = 250
/** How many times per heartbeat the socket and the clock are checked. */
const TICKS_PER_HEARTBEAT = 3

interface ConnectionEvents {
  event: [RelayEvent]
  up: []
  down: []
  /** A dial that no caller waits for has failed. */
  dialFailed: [error: unknown]
  /** Fires regularly, but only after `setUp`: an earlier flush could overtake the mail that a restored relay lost. */
  tick: []
}

/** `part` runs from 0 to 1. */
export type OnTransfer = (direction: "up" | "down", part: number) => void

export interface ConnectionOptions {
  /** Asked at each dial, so that a live session follows a relay that has moved. */
  membership(): Membership
  logIn(socket: RelaySocket): Promise<unknown>
  /** Runs on each new connection, before `connect` resolves. */
  setUp?(): Promise<unknown>
  onTransfer?: OnTransfer
  patienceMs?: number
}

/** The connection to the relay: dialled when first needed, and kept up if asked. */
export class Connection extends EventEmitter<ConnectionEvents> implements Requester {
  readonly onTransfer: OnTransfer | undefined
  readonly #options: ConnectionOptions
  #connection: Promise<Hello> | undefined
  #socket: RelaySocket | undefined
  #loggedIn = false
  #setUpDone = false
  #heartbeatMs = HEARTBEAT_MS
  #failures = 0
  #redial: NodeJS.Timeout | undefined
  #ticker: NodeJS.Timeout | undefined
  #mode: "on_demand" | "kept_up" | "closed" = "on_demand"

  constructor(options: ConnectionOptions) {
    super()
    this.setMaxListeners(0)
    this.#options = options
    this.onTransfer = options.onTransfer
  }

  get connected(): boolean {
    return this.#loggedIn
  }

  /** Connects at once, skipping any pending back-off. */
  connect(): Promise<Hello> {
    this.#connection ??= this.#dial()
    return this.#connection
  }

  keepUp(): void {
    this.#mode = "kept_up"
    this.#tickLater()
    this.#connectInBackground()
  }

  async request<Type extends RequestType>(type: Type, params: Params<Type>): Promise<Result<Type>> {
    return this.#current().request(type, params)
  }

  async challenge(purpose: "link-visit", signer: Signer): Promise<string> {
    return this.#current().challenge(purpose, signer)
  }

  /** Resolves at the next such event, after `atMostMs`, or when `over` fires. An event is only a hint to look again. */
  next(wanted: RelayEvent["event"], atMostMs: number, over?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer)
        this.off("event", onEvent)
        over?.removeEventListener("abort", done)
        resolve()
      }
      const onEvent = ({ event }: RelayEvent): void => void (event === wanted && done())
      const timer = setTimeout(done, over?.aborted ? 0 : atMostMs)
      this.on("event", onEvent)
      over?.addEventListener("abort", done)
    })
  }

  async close(): Promise<void> {
    const keptUp = this.#mode === "kept_up"
    this.#mode = "closed"
    clearTimeout(this.#redial)
    clearTimeout(this.#ticker)
    await (keptUp ? this.#socket?.close() : this.#socket?.hangUp())
  }

  #connectInBackground(): void {
    this.connect().catch((error) => this.#mode !== "closed" && this.emit("dialFailed", error))
  }

  #current(): RelaySocket {
    if (this.#socket && this.#loggedIn) return this.#socket
    throw this.#notConnected()
  }

  #notConnected(): Refused {
    return new Refused({ code: "unreachable", relay: this.#options.membership().relay, cause: "not connected" })
  }

  async #dial(): Promise<Hello> {
    const { relay, relayId } = this.#options.membership()
    clearTimeout(this.#redial)
    const socket = await RelaySocket.dial(relay, this.#options.patienceMs)
    this.#socket = socket
    socket.onEvent = (event) => this.emit("event", event)
    socket.closed.then(() => this.#lost(socket))
    try {
      if (this.#mode === "closed") throw this.#notConnected()
      const hello = await socket.hello
      if (hello.relay !== relayId) throw new Refused({ code: "wrong_relay", relay })
      await this.#options.logIn(socket)
      this.#loggedIn = true
      this.#heartbeatMs = hello.heartbeatMs
      this.#tickLater()
      await this.#options.setUp?.()
      this.#setUpDone = this.#socket === socket
      this.#failures = 0
      this.emit("up")
      return hello
    } catch (error) {
      socket.cut("set-up failed")
      this.#lost(socket)
      throw error
    }
  }

  #lost(socket: RelaySocket): void {
    if (this.#socket !== socket) return
    this.#socket = undefined
    this.#connection = undefined
    this.#loggedIn = false
    this.#setUpDone = false
    this.emit("down")
    if (this.#mode !== "kept_up") return
    // Full jitter, so that a restarted relay is not met by every client at once.
    const ceiling = Math.min(MAX_RECONNECT_DELAY_MS, FIRST_RECONNECT_DELAY_MS * 2 ** this.#failures++)
    this.#redial = setTimeout(() => this.#connectInBackground(), Math.random() * ceiling)
  }

  #tickLater(): void {
    if (this.#mode !== "kept_up") return
    const intervalMs = this.#heartbeatMs / TICKS_PER_HEARTBEAT
    const scheduled = Date.now()
    clearTimeout(this.#ticker)
    this.#ticker = setTimeout(() => {
      // Timers stop while a laptop sleeps and the wall clock does not. After a sleep the socket is open and dead.
      const slept = Math.abs(Date.now() - scheduled - intervalMs) > this.#heartbeatMs
      const silent = Date.now() - (this.#socket?.lastHeard ?? Date.now()) > this.#heartbeatMs * DEAD_AFTER_HEARTBEATS
      if (slept) this.#failures = 0
      if (slept || silent) this.#socket?.cut("the link went silent")
      else if (this.#setUpDone) this.emit("tick")
      if (slept) this.#connectInBackground()
      this.#tickLater()
    }, intervalMs)
  }
}
