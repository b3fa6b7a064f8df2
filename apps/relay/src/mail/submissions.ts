import {
  BLOCKING_PER_HOUR,
  deliveryId,
  type Envelope,
  HOUR_MS,
  ITEM_KINDS,
  MINUTE_MS,
  namesEachOnce,
  type Params,
  type PersonId,
  type RandomId,
  type Receipt,
  Refused,
  type Result,
  type SealedDelivery,
  SLICE_CHUNK_BYTES,
} from "@crosstalk/protocol"
import { predictLanding } from "../attention/predict-landing.ts"
import { parseRules } from "../attention/rules.ts"
import { type QuotaLimits, UnreadQuota } from "../attention/unread-quota.ts"
import type { Database, Orm } from "../database/database.ts"
import type { ReportFailure } from "../failure.ts"
import type { Identity } from "../identity/login.ts"
import { digestOf, type Vouchers } from "../identity/vouchers.ts"
import { RateLimit } from "../rate-limit.ts"
import { Committer, type DeliveryPlan, type Submission } from "./committer.ts"
import type { Arrival, Dispatcher } from "./dispatcher.ts"
import { receiptFinder } from "./mailbox.ts"
import type { Offers } from "./offers.ts"
import { applyEarlyAnswers, settleResent, unsentAmong } from "./resent.ts"
import type { StoredBytes } from "./stored-bytes.ts"

export interface SendLimits {
  sendsPerMinute: number
  unread?: QuotaLimits
  storage: StoredBytes
}

/** What lets the relay notice that it has lost mail, and take that mail back. */
interface Memory {
  vouchers: Vouchers
  retentionMs: number
  onStored(id: RandomId): void
}

/** Accepts envelopes and receipts: commits first, then acknowledges, then tells the dispatcher. */
export class Submissions {
  readonly #orm: Orm
  readonly #committer: Committer
  readonly #dispatcher: Dispatcher
  readonly #sends: RateLimit
  readonly #blocking = new RateLimit(BLOCKING_PER_HOUR, HOUR_MS)
  readonly #storage: StoredBytes
  readonly #quota: UnreadQuota
  readonly #findReceipt: ReturnType<typeof receiptFinder>
  readonly #memory: Memory
  readonly #reportFailure: ReportFailure

  constructor(
    database: Database,
    dispatcher: Dispatcher,
    limits: SendLimits,
    memory: Memory,
    reportFailure: ReportFailure,
  ) {
    this.#memory = memory
    this.#orm = database.orm
    this.#committer = new Committer(database)
    this.#dispatcher = dispatcher
    this.#sends = new RateLimit(limits.sendsPerMinute, MINUTE_MS)
    this.#storage = limits.storage
    this.#findReceipt = receiptFinder(database.orm)
    this.#quota = new UnreadQuota(database.orm, limits.unread)
    this.#reportFailure = reportFailure
  }

  /** Sending an id again is always safe: it gets the first receipt, whatever has changed since, and costs nothing. */
  async send(from: Identity, envelope: Params<"send">, now: Date): Promise<Result<"send">> {
    const sender = from.person
    const { id, kind, to } = envelope
    if (!namesEachOnce(envelope, sender)) throw new Refused({ code: "malformed_frame", field: "params.to" })
    const { vouchers, retentionMs } = this.#memory
    const vouched = vouchers.ofMessage(sender, id, envelope.voucher)
    const resent = vouched !== undefined && vouched.digest === digestOf(kind, to)
    if (resent && (vouched.storedAt < now.getTime() - retentionMs || (await this.#isUnsent(sender, id))))
      throw new Refused({ code: "unknown_message" })

    const receipt = await this.#store({ from, envelope, resent, at: resent ? new Date(vouched.storedAt) : now })
    if (resent) await settleResent(this.#orm, sender, envelope)
    else if (ITEM_KINDS.includes(kind) && vouchers.isTrusting(now)) await applyEarlyAnswers(this.#orm, id)
    const digest = digestOf(receipt.kind, receipt.recipients)
    return Object.assign(receipt, { voucher: vouchers.forMessage(sender, id, receipt.storedAt, digest) })
  }

  async #store({ from, envelope, resent, at }: Omit<Submission, "plans">): Promise<Omit<Result<"send">, "voucher">> {
    const sender = from.person
    const retryAfterMs = resent ? undefined : await this.#sends.spend(sender)
    if (retryAfterMs !== undefined) {
      return this.#earlierReceipt(
        sender,
        envelope,
        new Refused({ code: "rate_limited", perMinute: this.#sends.points, retryAfterMs }),
      )
    }
    const full = await this.#storage.reserve(sender, envelope.body.length, envelope.to.length)
    if (full) return this.#earlierReceipt(sender, envelope, full)
    const plans = await this.#plansFor(sender, envelope, resent, at)
    const result = plans.every(({ overQuota }) => overQuota)
      ? ({ verdict: "quota_full" } as const)
      : await this.#committer.store({ from, envelope, plans, at, resent })
    if (result.verdict !== "stored") {
      if (!resent) await this.#refund(sender, plans)
      // A retry can race its first copy, and be refused because of the change that the first copy made.
      return this.#earlierReceipt(
        sender,
        envelope,
        new Refused({ code: result.verdict === "known" ? "id_taken" : result.verdict }),
      )
    }

    this.#memory.onStored(envelope.id)
    const arrivals = plans.map((each, slot) => arrivalOf(sender, envelope, slot, each, result, at))
    this.#dispatcher.arrived(arrivals.filter((_, slot) => !plans[slot]?.overQuota)).catch(this.#reportFailure)
    const only = envelope.room || arrivals.length > 1 ? undefined : arrivals[0]?.pending
    return {
      id: envelope.id,
      kind: envelope.kind,
      storedAt: at.getTime(),
      recipients: plans.map(({ person, overQuota }) =>
        overQuota ? { person, status: "refused", reason: "quota_full" } : { person, status: "stored" },
      ),
      lowered: plans.some(({ intent }) => intent !== envelope.intent),
      // The message is stored, so a failed look-up must not fail the send. It only loses the prediction.
      landing:
        only &&
        predictLanding(
          only,
          await this.#dispatcher.chooseAnywhere(only).catch(() => undefined),
          parseRules(result.rules),
          at,
        ),
    }
  }

  /** `marker` is what has been offered to the connection that marks. */
  async mark(recipient: PersonId, marks: Params<"mail.mark">, marker: Offers): Promise<void> {
    marker.confirm(marks.deliveries)
    await this.#committer.mark({ recipient, marks })
    if (marks.status !== "noticed") await this.#dispatcher.settled(recipient, marks.deliveries, marker)
  }

  drained(): Promise<void> {
    return this.#committer.drained()
  }

  async #isUnsent(sender: PersonId, id: RandomId): Promise<boolean> {
    return (await unsentAmong(this.#orm, sender, [id])).length > 0
  }

  async #refund(sender: PersonId, plans: DeliveryPlan[]): Promise<void> {
    await this.#sends.refund(sender)
    for (const { person, intent } of plans) if (intent === "blocking") await this.#blocking.refund(sender + person)
  }

  async #plansFor(sender: PersonId, envelope: Envelope, resent: boolean, at: Date): Promise<DeliveryPlan[]> {
    const { id, kind, to, intent, body, sliceChunks = [] } = envelope
    const atMostBytes = body.length + SLICE_CHUNK_BYTES * sliceChunks.reduce((sum, chunks) => sum + chunks, 0)
    const fits = await this.#quota.reserve(
      sender,
      to.map(({ person }) => person),
      atMostBytes,
    )
    return Promise.all(
      to.map(async ({ person, route }, slot) => {
        const limited = intent === "blocking" && person !== sender && !resent
        const lowered = limited && (await this.#blocking.spend(sender + person)) !== undefined
        const session = this.#dispatcher.choose({
          ...{ id: deliveryId(id, slot), kind, sender, recipient: person, stranger: false, route },
          intent: lowered ? "question" : intent,
          storedAt: at,
          noticed: false,
          holder: null,
          passedBy: [],
        })
        return {
          person,
          route,
          intent: lowered ? "question" : intent,
          holder: session?.id ?? null,
          // What was read since the backup is unread again, and must not crowd out what was lost.
          overQuota: !fits[slot] && !resent,
        }
      }),
    )
  }

  async #earlierReceipt(sender: PersonId, { id }: Envelope, otherwise: Refused): Promise<Receipt> {
    const receipt = await this.#findReceipt(sender, id)
    if (!receipt) throw otherwise
    return receipt
  }
}

function arrivalOf(
  sender: PersonId,
  envelope: Envelope,
  slot: number,
  { person: recipient, route, intent, holder }: DeliveryPlan,
  stored: { position: number; strangers: PersonId[] | null },
  at: Date,
): Arrival {
  const { kind, outcome, replyTo = null, body } = envelope
  const id = deliveryId(envelope.id, slot)
  const room = envelope.room?.id ?? null
  const item: SealedDelivery["item"] = ITEM_KINDS.includes(kind) ? { state: "open" } : undefined
  const { position, strangers } = stored
  const stranger = strangers?.includes(recipient) ?? false
  return {
    mail: { delivery: id, position, sender, kind, intent, outcome, replyTo, room, item, body, storedAt: at.getTime() },
    pending: {
      id,
      recipient,
      sender,
      kind,
      intent,
      replyTo,
      room,
      stranger,
      route,
      holder,
      storedAt: at,
      bytes: body.length,
      noticed: false,
      passedBy: [],
    },
  }
}
