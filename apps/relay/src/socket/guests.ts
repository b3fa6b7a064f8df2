import ipaddr from "ipaddr.js"
import type { Connection } from "./connection.ts"

/** The limit on all guests together is this multiple of the limit for one address. */
const FULL_ADDRESSES = 16

/** The key by which limits are counted: an IPv4 address, or the /64 that one IPv6 customer has. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address
  const ip = ipaddr.process(address)
  return ip instanceof ipaddr.IPv6 ? `${ip.parts.slice(0, 4)}` : ip.toString()
}

/** Connections that have not logged in yet. */
export class Guests {
  readonly #perAddress: number
  readonly #loginWithinMs: number
  readonly #terminate: (guest: Connection) => void
  readonly #deadlines = new Map<Connection, NodeJS.Timeout>()
  /** Each set is oldest first. */
  readonly #byAddress = new Map<string, Set<Connection>>()

  constructor(perAddress: number, loginWithinMs: number, terminate: (guest: Connection) => void) {
    this.#perAddress = perAddress
    this.#loginWithinMs = loginWithinMs
    this.#terminate = terminate
  }

  /** Returns false if a limit refuses the guest. */
  add(guest: Connection): boolean {
    const sameAddress = this.#byAddress.get(guest.address) ?? new Set()
    if (sameAddress.size >= this.#perAddress) return false
    const full = this.#deadlines.size >= FULL_ADDRESSES * this.#perAddress
    if (full && !this.#evictFromAddressOver(sameAddress.size)) return false
    this.#byAddress.set(guest.address, sameAddress.add(guest))
    this.#deadlines.set(
      guest,
      setTimeout(() => this.#terminate(guest), this.#loginWithinMs),
    )
    return true
  }

  delete(guest: Connection): void {
    clearTimeout(this.#deadlines.get(guest))
    this.#deadlines.delete(guest)
    const sameAddress = this.#byAddress.get(guest.address)
    if (sameAddress?.delete(guest) && sameAddress.size === 0) this.#byAddress.delete(guest.address)
  }

  /**
   * Evicts the oldest guest of the busiest address, so that a flood from many addresses cannot shut everyone else out.
   */
  #evictFromAddressOver(count: number): boolean {
    const busiest = [...this.#byAddress.values()].reduce((most, each) => (each.size > most.size ? each : most))
    const [oldest] = busiest
    if (!oldest || busiest.size <= count) return false
    this.#terminate(oldest)
    return true
  }
}
