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
    await this.#inTurn(async () => {
      if (!this.#id && (await leases.awaitSiblings(this.#who, report.id))) {
        setTimeout(() => this.#sweep().catch(this.#channel.reportFailure), RETURN_GRACE_MS + 100).unref()
      }
      await leases.take(this.#who, this.#connection, { ...report, id: this.#id ?? report.id })
      this.#id ??= report.id
      dispatcher.attend(this.#who.person, this.#id, this.offers)
    })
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

  /** An answer that the call did not take is now announced like any other mail. */
  async unwatch(ask?: RandomId): Promise<void> {
    if (this.#services.dispatcher.watches.remove(this.#who.person, this.#connection, ask)) await this.#sweep()
  }

  end(saidGoodbye: boolean): Promise<void> {
    const { orm, dispatcher, leases, now } = this.#services
    return this.#inTurn(async () => {
      await this.unwatch()
      if (this.asksApproval) {
        await endApprovals(orm, this.#who.person, this.#connection, now())
        this.#services.approvalsEnded(this.#who.person)
      }
      if (!this.#id) return
      dispatcher.leave(this.#who.person, this.#id, this.offers)
      await leases.end(this.#connection, saidGoodbye)
      await this.#sweep()
    })
  }

  #sweep(): Promise<void> {
    return this.#services.dispatcher.sweep(this.#who.person)
  }

  /** A report that overtook a later one, or the end, would leave the wrong state standing. */
  #inTurn(write: () => Promise<void>): Promise<void> {
    const done = this.#lastWrite.then(write)
    this.#lastWrite = done.catch(() => {})
    return done
  }
}
