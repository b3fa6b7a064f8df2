import type { DeliveryId, RandomId, SessionReport } from "@crosstalk/protocol"
import type { Orm } from "../database/database.ts"
import type { Identity } from "../identity/login.ts"
import { pass } from "../mail/deliveries.ts"
import type { Dispatcher } from "../mail/dispatcher.ts"
import { type OfferChannel, Offers } from "../mail/offers.ts"
import type { Switchboard } from "../socket/switchboard.ts"
import { endApprovals } from "./approvals.ts"
import { type Leases, RETURN_GRACE_MS } from "./leases.ts"

export interface AttendanceServices {
  orm: Orm
  dispatcher: Dispatcher
  switchboard: Switchboard
  leases: Leases
  now(): Date
}

/** The session on one connection, from its first report until the socket closes. */
export class Attendance {
  readonly offers: Offers
  asksApproval = false
  readonly #services: AttendanceServices
  readonly #who: Identity
  readonly #connection: RandomId
  readonly #channel: OfferChannel
  #session: RandomId | undefined
  #lastWrite: Promise<unknown> = Promise.resolve()

  constructor(services: AttendanceServices, who: Identity, connection: RandomId, channel: OfferChannel) {
    this.#services = services
    this.#who = who
    this.#connection = connection
    this.#channel = channel
    this.offers = new Offers(channel)
  }

  get session(): RandomId | undefined {
    return this.#session
  }

  async report(report: SessionReport): Promise<void> {
    const { dispatcher, leases } = this.#services
    await this.#inTurn(async () => {
      if (!this.#session && (await leases.awaitSiblings(this.#who, report.id))) {
        setTimeout(() => this.#sweep().catch(this.#channel.reportFailure), RETURN_GRACE_MS + 100).unref()
      }
      await leases.take(this.#who, this.#connection, { ...report, id: this.#session ?? report.id })
      this.#session ??= report.id
      dispatcher.attend(this.#who.person, this.#session, this.offers)
    })
    await this.#sweep()
  }

  async pass(deliveries: DeliveryId[]): Promise<void> {
    if (!this.#session) return
    await pass(this.#services.orm, this.#who.person, this.#session, deliveries)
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
        this.#services.switchboard.tell([this.#who.person], "approvals_changed")
      }
      if (!this.#session) return
      dispatcher.leave(this.#who.person, this.#session, this.offers)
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
