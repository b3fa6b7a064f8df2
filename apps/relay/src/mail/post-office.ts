import {
  deliveryId,
  type Envelope,
  ITEM_KINDS,
  landing,
  type Params,
  type PersonId,
  type Receipt,
  Refused,
  type Result,
} from "@crosstalk/protocol"
import type { Database, Orm } from "../database/database.ts"
import type { ReportFailure } from "../failure.ts"
import type { Identity } from "../identity/login.ts"
import { Committer } from "./committer.ts"
import type { Pending } from "./deliveries.ts"
import type { Dispatcher } from "./dispatcher.ts"
import { receiptsOf } from "./mailbox.ts"
import { SendLimit } from "./send-limit.ts"

/** Takes envelopes and receipts in: commit first, then acknowledge, then tell the dispatcher. */
export class PostOffice {
  readonly #orm: Orm
  readonly #committer: Committer
  readonly #dispatcher: Dispatcher
  readonly #limit: SendLimit
  readonly #reportFailure: ReportFailure

  constructor(database: Database, dispatcher: Dispatcher, sendsPerMinute: number, reportFailure: ReportFailure) {
    this.#orm = database.orm
    this.#committer = new Committer(database)
    this.#dispatcher = dispatcher
    this.#limit = new SendLimit(sendsPerMinute)
    this.#reportFailure = reportFailure
  }

  /** Sending an id again is always safe: it gets the first receipt, whatever has changed since, and costs nothing. */
  async send(from: Identity, envelope: Envelope, at: Date): Promise<Result<"send">> {
    const overLimit = await this.#limit.spend(from.person)
    if (overLimit) return this.#earlierReceipt(from.person, envelope, overLimit)

    const { id, kind, intent, outcome, replyTo, body } = envelope
    const routed = envelope.to.map(({ person, route }, slot) => {
      const unheld = { route, storedAt: at, noticed: false, holder: null, passedBy: [] }
      const session = this.#dispatcher.choose(person, unheld)
      const delivery = {
        id: deliveryId(id, slot),
        recipient: person,
        intent,
        kind,
        replyTo: replyTo ?? null,
        bytes: body.length,
      }
      return { session, pending: { ...unheld, ...delivery, holder: session?.id ?? null } satisfies Pending }
    })
    const result = await this.#committer.store({
      from,
      envelope,
      at,
      holders: routed.map(({ pending }) => pending.holder),
    })
    if (result.verdict !== "stored") {
      await this.#limit.refund(from.person)
      // A repeat can race its own first copy, and be refused for the change which that made.
      return this.#earlierReceipt(
        from.person,
        envelope,
        new Refused({ code: result.verdict === "known" ? "id_taken" : result.verdict }),
      )
    }

    const storedAt = at.getTime()
    const item = ITEM_KINDS.includes(kind) ? ({ state: "open" } as const) : undefined
    const mail = {
      item,
      position: result.position,
      sender: from.person,
      kind,
      intent,
      outcome,
      replyTo,
      room: envelope.room?.id,
      storedAt,
      body,
    }
    const arrivals = routed.map(({ pending }) => ({ pending, mail: { ...mail, delivery: pending.id } }))
    this.#dispatcher.arrived(arrivals).catch(this.#reportFailure)
    return {
      id,
      kind,
      storedAt,
      recipients: envelope.to.map(({ person }) => ({ person, status: "stored" })),
      landings: routed.map(({ session }) => (session?.wakeable ? landing(intent, session.state) : null)),
    }
  }

  async mark(recipient: PersonId, marks: Params<"mail.mark">): Promise<void> {
    await this.#committer.mark({ recipient, ...marks })
    if (marks.status !== "noticed") await this.#dispatcher.settled(recipient, marks.deliveries)
  }

  drained(): Promise<void> {
    return this.#committer.drained()
  }

  async #earlierReceipt(sender: PersonId, { id }: Envelope, otherwise: Refused): Promise<Receipt> {
    const [receipt] = await receiptsOf(this.#orm, sender, id)
    if (!receipt) throw otherwise
    return receipt
  }
}
