import type { DeliveryId, Envelope, PersonId, RandomId } from "@crosstalk/protocol"
import { Batcher } from "../batcher.ts"
import type { Orm } from "../database/database.ts"
import type { ReportFailure } from "../failure.ts"
import { peersOf } from "../identity/contacts.ts"
import { recipientsOf, sendersOf } from "../mail/pending.ts"
import type { Connections } from "./connections.ts"

/**
 * The people who have an inbox page open, on any replica. They count as online, and are told of each change to what the
 * page shows. A follow lapses unless it is renewed, which is also how a new replica learns of it.
 */
export class Followers {
  readonly #orm: Orm
  readonly #connections: Connections
  readonly #leaseMs: number
  readonly #reportFailure: ReportFailure
  /** The timer that ends each follow, by person and connection. */
  readonly #follows = new Map<PersonId, Map<RandomId, NodeJS.Timeout>>()
  readonly #receipts = new Batcher<DeliveryId[], void>(async (marked) => {
    // A post to a full room is marked hundreds of times, and each event has the page ask for all that is pending.
    this.#connections.tellSoon(this.#among(await sendersOf(this.#orm, marked.flat())), "mail_changed")
    return []
  })

  constructor(orm: Orm, connections: Connections, leaseMs: number, reportFailure: ReportFailure) {
    this.#orm = orm
    this.#connections = connections
    this.#leaseMs = leaseMs
    this.#reportFailure = reportFailure
  }

  has(person: PersonId): boolean {
    return this.#follows.has(person)
  }

  set(person: PersonId, connection: RandomId, following: boolean): void {
    const own = this.#follows.get(person) ?? new Map<RandomId, NodeJS.Timeout>()
    clearTimeout(own.get(connection))
    if (following) own.set(connection, setTimeout(() => this.set(person, connection, false), this.#leaseMs).unref())
    else own.delete(connection)
    if (own.size > 0) this.#follows.set(person, own)
    else this.#follows.delete(person)
  }

  /** An outcome of a room's handoff goes to its sender alone, and changes what the other members can do. */
  sent(sender: PersonId, { to, room, outcome, replyTo }: Envelope): void {
    if (this.#follows.size === 0) return
    this.#mailChanged([sender, ...to.map(({ person }) => person)])
    if (room && outcome && replyTo)
      recipientsOf(this.#orm, replyTo).then((people) => this.#mailChanged(people), this.#reportFailure)
  }

  /** A mark changes the recipient's unread mail, and each sender's receipts. */
  marked(recipient: PersonId, deliveries: DeliveryId[]): void {
    if (this.#follows.size === 0) return
    this.#mailChanged([recipient])
    this.#receipts.submit(deliveries).catch(this.#reportFailure)
  }

  /** Peers are not told of a hidden session, or the timing of these events would give it away. */
  async presenceChanged(person: PersonId, hidden: boolean): Promise<void> {
    if (this.#follows.size === 0) return
    const peers = hidden ? [] : await peersOf(this.#orm, person)
    this.#connections.tellSoon(this.#among([person, ...peers]), "presence_changed")
  }

  drained(): Promise<void> {
    return this.#receipts.drained()
  }

  #mailChanged(people: PersonId[]): void {
    this.#connections.tell(this.#among(people), "mail_changed")
  }

  #among(people: PersonId[]): PersonId[] {
    return people.filter((person) => this.has(person))
  }
}
