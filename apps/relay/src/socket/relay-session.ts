import type { DeliveryId, PersonId, RandomId, SessionReport } from "@crosstalk/protocol"
import type { Orm } from "../database/database.ts"
import type { Identity } from "../identity/login.ts"
import { pass } from "../mail/deliveries.ts"
import type { Dispatcher } from "../mail/dispatcher.ts"
import { type OfferChannel, Offers } from "../mail/offers.ts"
import { endApprovals } from "../presence/approvals.ts"
import { type Leases, RETURN_GRACE_MS } from "../presence/leases.ts"

interface RelaySessionServices {
  orm: Orm
  dispatcher: Dispatcher
  followers: { presenceChanged(person: PersonId, hidden: boolean): Promise<void> }
  leases: Leases
  now(): Date
  /** Called when a closing connection has withdrawn its permission prompts. */
  approvalsEnded(person: PersonId): void
}

/** The session on one connection, from its first report until the socket closes. */
export class RelaySession {
  readonly offers: Offers
  asksApproval = false
  readonly #services: RelaySessionServices
  readonly #who: Identity
  readonly #connection: RandomId
  readonly #channel: OfferChannel
  #id: RandomId | undefined
  #hidden = true
  #lastWrite: Promise<unknown> = Promise.resolve()

  constructor(services: RelaySessionServices, who: Identity, connection: RandomId, channel: OfferChannel) {
    this.#services = services
    this.#who = who
    this.#connection = connection
    this.#channel = channel
    this.offers = new Offers(channel)
  }

  /** Undefined until the first report, and always for a terminal. */
  get id(): RandomId | undefined {
    return this.#id
  }

  async report(report: SessionReport): Promise<void> {
    const { dispatcher, leases } = this.#services
    await this.#inOrder(async () => {
      if (!this.#id && (await leases.awaitSiblings(this.#who, report.id))) {
        setTimeout(() => this.#sweep().catch(this.#channel.reportFailure), RETURN_GRACE_MS + 100).unref()
      }
      await leases.take(this.#who, this.#connection, { ...report, id: this.#id ?? report.id })
      this.#id ??= report.id
      dispatcher.attend(this.#who.person, this.#id, this.offers)
    })
    this.#tellFollowers(report.hidden)
    await this.#sweep()
  }

  async pass(deliveries: DeliveryId[]): Promise<void> {
    if (!this.#id) return
    await pass(this.#services.orm, this.#who.person, this.#id, deliveries)
    await this.#sweep()
  }

  watch(ask: RandomId): void {
    this.#services.dispatcher.watches.add(this.#who.person, ask, this.#connection)
  }

  /** An answer that the waiting call did not receive is now offered like any other mail. */
  async unwatch(ask?: RandomId): Promise<void> {
    if (this.#services.dispatcher.watches.remove(this.#who.person, this.#connection, ask)) await this.#sweep()
  }

  end(closedCleanly: boolean): Promise<void> {
    const { orm, dispatcher, leases, now } = this.#services
    return this.#inOrder(async () => {
      await this.unwatch()
      if (this.asksApproval) {
        await endApprovals(orm, this.#who.person, this.#connection, now())
        this.#services.approvalsEnded(this.#who.person)
      }
      if (!this.#id) return
      dispatcher.leave(this.#who.person, this.#id, this.offers)
      this.offers.clear()
      await leases.end(this.#connection, closedCleanly)
      this.#tellFollowers(true)
      await this.#sweep()
    })
  }

  #tellFollowers(hiddenNow: boolean): void {
    this.#services.followers
      .presenceChanged(this.#who.person, this.#hidden && hiddenNow)
      .catch(this.#channel.reportFailure)
    this.#hidden = hiddenNow
  }

  #sweep(): Promise<void> {
    return this.#services.dispatcher.sweep(this.#who.person)
  }

  /** Runs writes in order. A report that finished after a later report, or after `end`, would leave stale state. */
  #inOrder(write: () => Promise<void>): Promise<void> {
    const done = this.#lastWrite.then(write)
    // The caller gets the error through `done`. The next write runs regardless.
    this.#lastWrite = done.catch(() => {})
    return done
  }
}
