import { once } from "node:events"
import { setTimeout as pause } from "node:timers/promises"
import {
  DEAD_AFTER_HEARTBEATS,
  type DeviceId,
  type PersonId,
  type RandomId,
  Refused,
  SECOND_MS,
} from "@crosstalk/protocol"
import pLimit, { type LimitFunction } from "p-limit"
import type { ReportFailure } from "../failure.ts"
import type { Replicas } from "../replicas.ts"
import type { Connection, Member } from "./connection.ts"
import { Guests } from "./guests.ts"

const NORMAL_CLOSURE = 1000
const DRAIN_TIMEOUT_MS = 5 * SECOND_MS
/** Fewer than the database's pool, so that one person's sockets cannot fill it. */
const QUERIES_PER_PERSON = 6
const DEBOUNCE_FROM_PEOPLE = 25
const DEBOUNCE_MS = 5 * SECOND_MS

export type Change = "contacts_changed" | "approvals_changed" | "items_changed"

export interface ConnectionCounts {
  connections: number
  sessions: number
}

export interface SocketLimits {
  /** Connections from one address that have not logged in yet. */
  guestsPerAddress: number
  socketsPerPerson: number
  loginWithinMs: number
}

/** Every open connection on this relay process. */
export class Connections {
  readonly #all = new Set<Connection>()
  readonly #guests: Guests
  readonly #byPerson = new Map<PersonId, { connections: Set<Connection>; queries: LimitFunction }>()
  readonly #leaving = new Set<Promise<void>>()
  readonly #bystanders = new Set<PersonId>()
  #bystandersTimer: NodeJS.Timeout | undefined
  readonly #limits: SocketLimits
  readonly #replicas: Replicas
  readonly #reportFailure: ReportFailure

  constructor(limits: SocketLimits, replicas: Replicas, reportFailure: ReportFailure) {
    this.#limits = limits
    this.#guests = new Guests(limits.guestsPerAddress, limits.loginWithinMs, (guest) => this.#terminate(guest))
    this.#replicas = replicas
    this.#reportFailure = reportFailure
  }

  /** Returns false if a limit refused the connection. */
  add(connection: Connection): boolean {
    if (!this.#guests.add(connection)) {
      const limit = this.#limits.guestsPerAddress
      connection.refuse(new Refused({ code: "too_many", what: "connections from one address", limit }))
      return false
    }
    this.#all.add(connection)
    connection.socket.on("close", (code: number) => this.#remove(connection, code === NORMAL_CLOSURE))
    return true
  }

  admit(connection: Connection, member: Member): void {
    if (!this.#all.has(connection)) return
    const own = this.#byPerson.get(member.person) ?? { connections: new Set(), queries: pLimit(QUERIES_PER_PERSON) }
    const limit = this.#limits.socketsPerPerson
    if (own.connections.size >= limit) throw new Refused({ code: "too_many", what: "connections", limit })
    this.#guests.delete(connection)
    connection.member = member
    own.connections.add(connection)
    this.#byPerson.set(member.person, own)
  }

  /** Runs a query under the limit on one person's concurrent queries. */
  limitQueries<Value>(person: PersonId, query: () => Promise<Value>): Promise<Value> {
    return this.#byPerson.get(person)?.queries(query) ?? query()
  }

  /** Pushes an event to these people's connections, on every replica. */
  tell(people: PersonId[], event: "contacts_changed" | "approvals_changed", except?: Connection): void {
    this.tellHere(people, event, except)
    this.#replicas.hint(event, people)
  }

  /** Each event costs every recipient a query, so events for a large audience that is barely affected are debounced. */
  tellBystanders(people: PersonId[]): void {
    if (people.length < DEBOUNCE_FROM_PEOPLE) {
      this.tell(people, "contacts_changed")
      return
    }
    for (const person of people) this.#bystanders.add(person)
    this.#bystandersTimer ??= setTimeout(() => {
      this.#bystandersTimer = undefined
      this.tell([...this.#bystanders], "contacts_changed")
      this.#bystanders.clear()
    }, DEBOUNCE_MS)
  }

  tellHere(people: PersonId[], event: Change, except?: Connection): void {
    for (const person of new Set(people)) {
      for (const connection of this.#byPerson.get(person)?.connections ?? [])
        if (connection !== except) connection.push({ event })
    }
  }

  /** Closes this replica's connections of a person, or of one of their devices. */
  evict(person: PersonId, device?: DeviceId): void {
    for (const connection of this.#byPerson.get(person)?.connections ?? []) {
      if (connection.member?.device !== (device ?? connection.member?.device)) continue
      connection.socket.close(NORMAL_CLOSURE)
      this.#remove(connection, true)
    }
  }

  /** For a new epoch. A session's lease may have gone with the rest, so it must connect again. Others need only sync. */
  startOver(): void {
    for (const connection of this.#all) {
      if (connection.member?.session.id) this.#terminate(connection)
      else if (connection.member) connection.push({ event: "contacts_changed" })
    }
  }

  /** Terminates dead connections and pings the rest. */
  beat(): void {
    for (const connection of this.#all) {
      if (++connection.silentBeats > DEAD_AFTER_HEARTBEATS) this.#terminate(connection)
      else if (connection.open) connection.socket.ping()
      // While a slow socket still has buffered data, its offers are late, not lost.
      if (connection.socket.bufferedAmount === 0) connection.member?.session.offers.forgetUnconfirmed()
    }
  }

  members(): { connection: RandomId; member: Member }[] {
    return [...this.#all].flatMap(({ id, member }) => (member ? { connection: id, member } : []))
  }

  counts(): ConnectionCounts {
    return {
      connections: this.#all.size,
      sessions: this.members().filter(({ member }) => member.session.id).length,
    }
  }

  /** Requests that are under way get their answers first, if that is quick. */
  async close(): Promise<void> {
    const closed = [...this.#all].map(({ socket }) => once(socket, "close"))
    for (const connection of this.#all) connection.drain()
    await Promise.race([Promise.allSettled(closed), pause(DRAIN_TIMEOUT_MS, undefined, { ref: false })])
    for (const connection of this.#all) this.#terminate(connection)
    clearTimeout(this.#bystandersTimer)
    await Promise.all(this.#leaving)
  }

  #terminate(connection: Connection): void {
    connection.socket.terminate()
    this.#remove(connection, false)
  }

  #remove(connection: Connection, closedCleanly: boolean): void {
    const { member } = connection
    this.#guests.delete(connection)
    if (!this.#all.delete(connection) || !member) return
    const own = this.#byPerson.get(member.person)?.connections
    own?.delete(connection)
    if (own?.size === 0) this.#byPerson.delete(member.person)
    const leaving = member.session
      .end(closedCleanly)
      .catch(this.#reportFailure)
      .finally(() => this.#leaving.delete(leaving))
    this.#leaving.add(leaving)
  }
}
