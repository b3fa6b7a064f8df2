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
import type { ReportFailure } from "../failure.ts"
import type { Replicas } from "../replicas.ts"
import type { Connection, Member } from "./connection.ts"
import { Guests } from "./guests.ts"

const NORMAL_CLOSURE = 1000
const DRAIN_TIMEOUT_MS = 5 * SECOND_MS
const DEBOUNCE_FROM_PEOPLE = 25
const DEBOUNCE_MS = 5 * SECOND_MS
const SHORT_DEBOUNCE_MS = SECOND_MS / 4

export type Change =
  | "contacts_changed"
  | "approvals_changed"
  | "items_changed"
  | "footprints_changed"
  | "mail_changed"
  | "presence_changed"
type Announced = Exclude<Change, "items_changed">

export interface ConnectionCounts {
  connections: number
  sessions: number
  unsentBytes: number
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
  readonly #byPerson = new Map<PersonId, Set<Connection>>()
  readonly #leaving = new Set<Promise<void>>()
  /** Who is about to be told of each event. */
  readonly #debounced = new Map<Announced, { people: Set<PersonId>; timer: NodeJS.Timeout }>()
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
    const own = this.#byPerson.get(member.person) ?? new Set()
    const limit = this.#limits.socketsPerPerson
    if (own.size >= limit) throw new Refused({ code: "too_many", what: "connections", limit })
    this.#guests.delete(connection)
    connection.admit(member)
    this.#byPerson.set(member.person, own.add(connection))
  }

  /**
   * Pushes an event to these people's connections, on every replica, except the one that caused it. If that one's
   * person has caused too many lately, the others hear of it late.
   */
  tell(people: PersonId[], event: Announced, cause?: Connection): void {
    const late = event === "contacts_changed" && cause?.allowance.mayTell(people.length) === false
    if (late) this.#tellLater(people)
    const atOnce = late ? people.filter((person) => person === cause.member?.person) : people
    this.tellHere(atOnce, event, cause)
    this.#replicas.hint(event, atOnce)
  }

  /** Each event costs every recipient a query, so events for a large audience that is barely affected are debounced. */
  tellBystanders(people: PersonId[], cause: Connection): void {
    if (people.length < DEBOUNCE_FROM_PEOPLE) this.tell(people, "contacts_changed", cause)
    else this.#tellLater(people)
  }

  /** However fast these change, a connection gets a few events a second from each replica. */
  tellSoon(people: PersonId[], event: "footprints_changed" | "presence_changed" | "mail_changed"): void {
    this.#tellLater(people, event, SHORT_DEBOUNCE_MS)
  }

  #tellLater(people: PersonId[], event: Announced = "contacts_changed", delayMs = DEBOUNCE_MS): void {
    const due = this.#debounced.get(event) ?? {
      people: new Set<PersonId>(),
      timer: setTimeout(() => {
        this.#debounced.delete(event)
        this.tell([...due.people], event)
      }, delayMs),
    }
    this.#debounced.set(event, due)
    for (const person of people) due.people.add(person)
  }

  tellHere(people: PersonId[], event: Change, except?: Connection): void {
    for (const person of new Set(people)) {
      for (const connection of this.#byPerson.get(person) ?? []) if (connection !== except) connection.push({ event })
    }
  }

  /** Closes this replica's connections of a person, or of one of their devices. */
  evict(person: PersonId, device?: DeviceId): void {
    for (const connection of this.#byPerson.get(person) ?? []) {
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
      unsentBytes: [...this.#all].reduce((sum, { socket }) => sum + socket.bufferedAmount, 0),
      sessions: this.members().filter(({ member }) => member.session.id).length,
    }
  }

  /** Requests that are under way get their answers first, if that is quick. */
  async close(): Promise<void> {
    const closed = [...this.#all].map(({ socket }) => once(socket, "close"))
    for (const connection of this.#all) connection.drain()
    await Promise.race([Promise.allSettled(closed), pause(DRAIN_TIMEOUT_MS, undefined, { ref: false })])
    for (const connection of this.#all) this.#terminate(connection)
    for (const { timer } of this.#debounced.values()) clearTimeout(timer)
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
    const own = this.#byPerson.get(member.person)
    own?.delete(connection)
    if (own?.size === 0) this.#byPerson.delete(member.person)
    const leaving = connection.allowance.time
      .measure(() => member.session.end(closedCleanly))
      .catch(this.#reportFailure)
      .finally(() => this.#leaving.delete(leaving))
    this.#leaving.add(leaving)
  }
}
