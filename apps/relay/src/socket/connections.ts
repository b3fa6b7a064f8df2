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
const DRAIN_PATIENCE_MS = 5 * SECOND_MS
/** Fewer than the database's pool, so that one person's sockets cannot fill it. */
const QUERIES_PER_PERSON = 6
const CROWD = 25
const CROWD_WAITS_MS = 5 * SECOND_MS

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
    this.#guests = new Guests(limits.guestsPerAddress, limits.loginWithinMs, (guest) => this.#cut(guest))
    this.#replicas = replicas
    this.#reportFailure = reportFailure
  }

  /** Says whether there was room for it. */
  add(connection: Connection): boolean {
    if (!this.#guests.add(connection)) {
      const limit = this.#limits.guestsPerAddress
      connection.turnAway(new Refused({ code: "too_many", what: "connections from one address", limit }))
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

  /** Runs one person's query in turn with their others. */
  inTurn<Value>(person: PersonId, query: () => Promise<Value>): Promise<Value> {
    return this.#byPerson.get(person)?.queries(query) ?? query()
  }

  /** On every replica. */
  tell(people: PersonId[], event: "contacts_changed" | "approvals_changed", except?: Connection): void {
    this.tellHere(people, event, except)
    this.#replicas.hint(event, people)
  }

  /** Each hint costs every hearer a query, so a crowd gets one for a whole run of changes that hardly concern it. */
  tellBystanders(people: PersonId[]): void {
    if (people.length < CROWD) {
      this.tell(people, "contacts_changed")
      return
    }
    for (const person of people) this.#bystanders.add(person)
    this.#bystandersTimer ??= setTimeout(() => {
      this.#bystandersTimer = undefined
      this.tell([...this.#bystanders], "contacts_changed")
      this.#bystanders.clear()
    }, CROWD_WAITS_MS)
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

  /** Cuts dead links and pings the rest. */
  beat(): void {
    for (const connection of this.#all) {
      if (++connection.silentBeats > DEAD_AFTER_HEARTBEATS) this.#cut(connection)
      else if (connection.open) connection.socket.ping()
      // While a slow link still drains, its pushes are late and not lost.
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
    await Promise.race([Promise.allSettled(closed), pause(DRAIN_PATIENCE_MS, undefined, { ref: false })])
    for (const connection of this.#all) this.#cut(connection)
    clearTimeout(this.#bystandersTimer)
    await Promise.all(this.#leaving)
  }

  #cut(connection: Connection): void {
    connection.socket.terminate()
    this.#remove(connection, false)
  }

  #remove(connection: Connection, saidGoodbye: boolean): void {
    const { member } = connection
    this.#guests.delete(connection)
    if (!this.#all.delete(connection) || !member) return
    const own = this.#byPerson.get(member.person)?.connections
    own?.delete(connection)
    if (own?.size === 0) this.#byPerson.delete(member.person)
    const leaving = member.session
      .end(saidGoodbye)
      .catch(this.#reportFailure)
      .finally(() => this.#leaving.delete(leaving))
    this.#leaving.add(leaving)
  }
}
