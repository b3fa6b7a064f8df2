import type { DeliveryId, RandomId, SessionReport } from "@crosstalk/protocol"
import type { Orm } from "../database/database.ts"
import type { Identity } from "../identity/login.ts"
import { pass } from "../mail/deliveries.ts"
import type { Dispatcher } from "../mail/dispatcher.ts"
import { type OfferChannel, Offers } from "../mail/offers.ts"
import type { Switchboard } from "../socket/switchboard.ts"
import { endApprovals } from "./approvals.ts"
import { awaitSiblings, dropOtherNames, endLease, RETURN_GRACE_MS, reportSession } from "./sessions.ts"

export interface AttendanceServices {
  orm: Orm
  dispatcher: Dispatcher
  switchboard: Switchboard
  leaseMs: number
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
  #name: string | undefined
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
    const { orm, dispatcher, leaseMs, now } = this.#services
    await this.#inTurn(async () => {
      const lease = { connection: this.#connection, now: now(), durationMs: leaseMs }
      if (!this.#session && (await awaitSiblings(orm, this.#who, report.id, lease))) {
        setTimeout(() => this.#sweep().catch(this.#channel.reportFailure), RETURN_GRACE_MS + 100).unref()
      }
      await reportSession(orm, this.#who, { ...report, id: this.#session ?? report.id }, lease)
      this.#session ??= report.id
      if (this.#name !== report.name) await dropOtherNames(orm, this.#who.person, this.#session, report.name)
      this.#name = report.name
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
    const { orm, dispatcher, now } = this.#services
    return this.#inTurn(async () => {
      await this.unwatch()
      if (this.asksApproval) {
        await endApprovals(orm, this.#who.person, this.#connection, now())
        this.#services.switchboard.tell([this.#who.person], "approvals_changed")
      }
      if (!this.#session) return
      dispatcher.leave(this.#who.person, this.#session, this.offers)
      await endLease(orm, this.#connection, saidGoodbye, now())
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
