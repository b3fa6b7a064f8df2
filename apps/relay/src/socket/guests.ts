import ipaddr from "ipaddr.js"
import type { Connection } from "./connection.ts"

/** All guests together may be as many as this many addresses are allowed. */
const FULL_ADDRESSES = 16

/** What limits are counted by. One IPv6 customer has a whole /64. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address
  const ip = ipaddr.process(address)
  return ip instanceof ipaddr.IPv6 ? `${ip.parts.slice(0, 4)}` : ip.toString()
}

/** Connections that have not logged in yet. */
export class Guests {
  readonly #perAddress: number
  readonly #loginWithinMs: number
  readonly #cut: (guest: Connection) => void
  readonly #deadlines = new Map<Connection, NodeJS.Timeout>()
  /** Each set is oldest first. */
  readonly #byAddress = new Map<string, Set<Connection>>()

  constructor(perAddress: number, loginWithinMs: number, cut: (guest: Connection) => void) {
    this.#perAddress = perAddress
    this.#loginWithinMs = loginWithinMs
    this.#cut = cut
  }

  /** Says whether there was room for it. */
  add(guest: Connection): boolean {
    const neighbours = this.#byAddress.get(guest.address) ?? new Set()
    if (neighbours.size >= this.#perAddress) return false
    const full = this.#deadlines.size >= FULL_ADDRESSES * this.#perAddress
    if (full && !this.#cutOneOfMoreThan(neighbours.size)) return false
    this.#byAddress.set(guest.address, neighbours.add(guest))
    this.#deadlines.set(
      guest,
      setTimeout(() => this.#cut(guest), this.#loginWithinMs),
    )
    return true
  }

  delete(guest: Connection): void {
    clearTimeout(this.#deadlines.get(guest))
    this.#deadlines.delete(guest)
    const neighbours = this.#byAddress.get(guest.address)
    if (neighbours?.delete(guest) && neighbours.size === 0) this.#byAddress.delete(guest.address)
  }

  /** The busiest address gives way, so that a flood from many cannot shut everyone else out. */
  #cutOneOfMoreThan(count: number): boolean {
    const busiest = [...this.#byAddress.values()].reduce((most, each) => (each.size > most.size ? each : most))
    const [oldest] = busiest
    if (!oldest || busiest.size <= count) return false
    this.#cut(oldest)
    return true
  }
}
