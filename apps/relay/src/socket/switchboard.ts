import { DEAD_AFTER_HEARTBEATS, type DeviceId, type PersonId, type RelayEvent } from "@crosstalk/protocol"
import type { ReportFailure } from "../failure.ts"
import type { Connection, Member } from "./connection.ts"

const NORMAL_CLOSURE = 1000

/** Every open connection on this relay process. */
export class Switchboard {
  readonly #connections = new Set<Connection>()
  readonly #byPerson = new Map<PersonId, Set<Connection>>()
  readonly #leaving = new Set<Promise<void>>()
  readonly #reportFailure: ReportFailure

  constructor(reportFailure: ReportFailure) {
    this.#reportFailure = reportFailure
  }

  add(connection: Connection): void {
    this.#connections.add(connection)
    connection.socket.on("close", (code: number) => this.#remove(connection, code === NORMAL_CLOSURE))
  }

  admit(connection: Connection, member: Member): void {
    if (!this.#connections.has(connection)) return
    connection.member = member
    this.#byPerson.set(member.person, (this.#byPerson.get(member.person) ?? new Set()).add(connection))
  }

  tell(people: PersonId[], event: RelayEvent, except?: Connection): void {
    for (const person of people) {
      for (const connection of this.#byPerson.get(person) ?? []) if (connection !== except) connection.push(event)
    }
  }

  /** Closes every connection of a person, or of one of their devices. */
  evict(person: PersonId, device?: DeviceId): void {
    for (const connection of this.#byPerson.get(person) ?? []) {
      if (connection.member?.device !== (device ?? connection.member?.device)) continue
      connection.socket.close(NORMAL_CLOSURE)
      this.#remove(connection, true)
    }
  }

  /** Cuts dead links and pings the rest. Gives the connections that carry a live session. */
  beat(): Connection[] {
    for (const connection of this.#connections) {
      if (++connection.silentBeats > DEAD_AFTER_HEARTBEATS) this.#cut(connection)
      else if (connection.open) connection.socket.ping()
      // While a slow link still drains, its pushes are late and not lost.
      if (connection.socket.bufferedAmount === 0) connection.member?.attendance.offers.forgetUnconfirmed()
    }
    return [...this.#connections].filter(({ member }) => member?.attendance.session)
  }

  async close(): Promise<void> {
    for (const connection of this.#connections) this.#cut(connection)
    await Promise.all(this.#leaving)
  }

  #cut(connection: Connection): void {
    connection.socket.terminate()
    this.#remove(connection, false)
  }

  #remove(connection: Connection, saidGoodbye: boolean): void {
    const { member } = connection
    if (!this.#connections.delete(connection) || !member) return
    const own = this.#byPerson.get(member.person)
    own?.delete(connection)
    if (own?.size === 0) this.#byPerson.delete(member.person)
    const leaving = member.attendance
      .end(saidGoodbye)
      .catch(this.#reportFailure)
      .finally(() => this.#leaving.delete(leaving))
    this.#leaving.add(leaving)
  }
}
