import { randomBytes } from "node:crypto"
import { hashOf, MINUTE_MS } from "@crosstalk/protocol"

const TICKET_LIFE_MS = MINUTE_MS

const secret = (): string => randomBytes(24).toString("base64url")
/** Secrets are compared as hashes, so that timing tells nothing about them. */
const same = (a: string, b: string): boolean => hashOf(a) === hashOf(b)

/**
 * Who may use the page. The token is printed. The ticket goes on the browser's command line, which other users of the
 * machine can read, so it is good once. A second use means that one of the two was a thief, and shuts both out.
 */
export class Access {
  readonly token = secret()
  readonly ticket = secret()
  readonly #ticketEnds = Date.now() + TICKET_LIFE_MS
  #ticketUsed = false
  #tokenForTicket: string | undefined

  /** Gives a token for the token itself, or for the unused ticket. */
  enter(offered: string): string | undefined {
    if (this.allows(offered)) return offered
    if (!same(offered, this.ticket)) return undefined
    this.#tokenForTicket = this.#ticketUsed || Date.now() > this.#ticketEnds ? undefined : secret()
    this.#ticketUsed = true
    return this.#tokenForTicket
  }

  /** Call it if no browser opened: a stolen ticket is detected only when the browser uses it too. */
  voidTicket(): void {
    this.#ticketUsed = true
    this.#tokenForTicket = undefined
  }

  allows(offered: string): boolean {
    return [this.token, this.#tokenForTicket].some((token) => token !== undefined && same(offered, token))
  }
}
