import { type Account, harmless } from "@crosstalk/client"
import { badInput, parseJson, SECOND_MS } from "@crosstalk/protocol"
import { explain } from "@crosstalk/text"
import type { WebSocket } from "ws"
import * as z from "zod"
import type { ServerFrame } from "../view.ts"
import { type Access, type Pass, secret } from "./access.ts"
import { type Calls, callsOn } from "./calls.ts"
import { Feed } from "./feed.ts"
import type { LastRun } from "./last-run.ts"

/** A page that misses two of these says that it is not updating. */
const BEAT_MS = 2 * SECOND_MS
const HANDSHAKE_MS = 30 * SECOND_MS
/** The close code after which a page stops trying its secret. */
const LOCKED = 4001

const Greeting = z.object({ nonce: z.string() })
const Proof = z.object({ proof: z.string() })
const Call = z.object({ ref: z.int(), account: z.string(), name: z.string(), params: z.unknown() })

/** The open tabs, each on one socket: a handshake, then calls and their results, and a push at each change. */
export class Tabs {
  readonly #access: Access
  readonly #lastRun: LastRun
  readonly #build: string
  readonly #accounts = new Map<string, { feed: Feed; calls: Calls }>()
  readonly #admitted = new Map<WebSocket, Pass>()
  readonly #beat = setInterval(() => this.#tellAll("beat"), BEAT_MS)

  constructor(accounts: Map<string, Account>, access: Access, lastRun: LastRun, build: string) {
    this.#access = access
    this.#lastRun = lastRun
    this.#build = build
    for (const [name, account] of accounts) {
      const feed = new Feed(account, () => this.#tellAll("changed"))
      this.#accounts.set(name, { feed, calls: callsOn(account, feed) })
    }
    access.on("revoked", (revoked) => {
      lastRun.forgetKey(revoked.key)
      for (const [socket, pass] of this.#admitted) if (pass === revoked) socket.terminate()
    })
  }

  greet(socket: WebSocket): void {
    const nonce = secret()
    const timeout = setTimeout(() => socket.terminate(), HANDSHAKE_MS).unref()
    socket.on("error", () => socket.terminate())
    socket.once("message", (greeting) => {
      const proofs = this.#access.proofs(parseJson(Greeting, String(greeting))?.nonce ?? "")
      send(socket, { type: "challenge", nonce, proofs })
      socket.once("message", (answer) => {
        const pass = this.#access.admit(nonce, parseJson(Proof, String(answer))?.proof ?? "")
        if (!pass) return socket.close(LOCKED)
        clearTimeout(timeout)
        this.#welcome(socket, pass)
      })
    })
  }

  close(): void {
    clearInterval(this.#beat)
    this.#admitted.clear()
  }

  #welcome(socket: WebSocket, pass: Pass): void {
    const setWatched = (watched: boolean): void => {
      for (const { feed } of this.#accounts.values()) feed.follower.setWatched(watched)
    }
    this.#lastRun.keepKey(pass.key)
    if (this.#admitted.set(socket, pass).size === 1) setWatched(true)
    socket.on("close", () => this.#admitted.delete(socket) && this.#admitted.size === 0 && setWatched(false))
    socket.on("message", (data) => this.#answer(socket, String(data)))
    send(socket, { type: "welcome", ...pass, build: this.#build, accounts: [...this.#accounts.keys()] })
  }

  async #answer(socket: WebSocket, frame: string): Promise<void> {
    const call = parseJson(Call, frame)
    if (!call) return socket.terminate()
    const { ref, account, name, params } = call
    try {
      const calls = this.#accounts.get(account)?.calls
      if (!calls) throw badInput(`This tab is on the account ${account}, and the inbox was started without it.`)
      if (!Object.hasOwn(calls, name)) throw badInput(`The inbox has no "${name}".`)
      const result = await calls[name as keyof Calls](params as never)
      // A draft is the person's own, and must come back as it was typed.
      send(socket, { type: "result", ref, result }, name === "drafts" ? undefined : visible)
    } catch (error) {
      send(socket, { type: "result", ref, error: explain(error) }, visible)
    }
  }

  #tellAll(type: "changed" | "beat"): void {
    for (const socket of this.#admitted.keys()) send(socket, { type })
  }
}

function send(socket: WebSocket, frame: ServerFrame, replacer?: typeof visible): void {
  socket.send(JSON.stringify(frame, replacer))
}

/** No string reaches the page with a character that hides or reorders text. */
function visible(_key: string, value: unknown): unknown {
  return typeof value === "string" ? harmless(value) : value
}
