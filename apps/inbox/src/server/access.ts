import { createHmac, randomBytes } from "node:crypto"
import { EventEmitter } from "node:events"
import { hashOf, MINUTE_MS } from "@crosstalk/protocol"

const TICKET_LIFE_MS = MINUTE_MS

export const secret = (): string => randomBytes(24).toString("base64url")

/**
 * A tab stores `token`, which ends with this run, since whoever takes the port afterwards can read that storage. It holds
 * `key` only in memory, and the next run accepts it.
 */
export interface Pass {
  token: string
  key: string
}

/**
 * Who may use the page. No secret is sent to get in: the server proves that it knows one, and then the page does. Each
 * proof names the origin, so a program on another port cannot pass them on.
 *
 * The token is printed. The ticket goes on the browser's command line, which other users of the machine can read, so it
 * is good once. A second use means that one of the two was a thief, and shuts both out.
 */
export class Access extends EventEmitter<{ revoked: [Pass] }> {
  readonly ticket = secret()
  readonly #origin: string
  readonly #earlierKeys: string[]
  readonly #printed: Pass = { token: secret(), key: secret() }
  readonly #ticketEnds = Date.now() + TICKET_LIFE_MS
  #ticketUsed = false
  #forTicket: Pass | undefined

  constructor(origin: string, earlierKeys: string[]) {
    super()
    this.#origin = origin
    this.#earlierKeys = earlierKeys
  }

  get token(): string {
    return this.#printed.token
  }

  /** One for each secret that a page may hold. */
  proofs(pageNonce: string): string[] {
    return this.#secrets().map((each) => this.#proof(each, "server", pageNonce))
  }

  admit(serverNonce: string, proof: string): Pass | undefined {
    // Compared as hashes, so that timing tells nothing about them.
    const held = this.#secrets().find((each) => hashOf(this.#proof(each, "page", serverNonce)) === hashOf(proof))
    if (held === undefined) return undefined
    if (held !== this.ticket) return held === this.#forTicket?.token ? this.#forTicket : this.#printed
    if (this.#ticketUsed || Date.now() > this.#ticketEnds) this.voidTicket()
    else this.#forTicket = { token: secret(), key: secret() }
    this.#ticketUsed = true
    return this.#forTicket
  }

  /** Call it if no browser opened: a stolen ticket is detected only when the browser uses it too. */
  voidTicket(): void {
    if (this.#forTicket) this.emit("revoked", this.#forTicket)
    this.#ticketUsed = true
    this.#forTicket = undefined
  }

  #secrets(): string[] {
    return [this.token, this.ticket, ...(this.#forTicket ? [this.#forTicket.token] : []), ...this.#earlierKeys]
  }

  #proof(key: string, side: "server" | "page", nonce: string): string {
    return createHmac("sha256", key).update(`${side} ${this.#origin} ${nonce}`).digest("base64")
  }
}
