import { MAX_UNREAD_BYTES, MAX_UNREAD_MESSAGES, MINUTE_MS, type PersonId } from "@crosstalk/protocol"
import { and, count, eq, sql, sum } from "drizzle-orm"
import { anyOf, type Orm, prepared } from "../database/database.ts"
import { deliveries } from "../database/schema.ts"
import { isUnread } from "../database/unread.ts"

/** Another replica's sends are unseen for this long. */
const TRUSTED_FOR_MS = MINUTE_MS

export interface QuotaLimits {
  messages: number
  bytes: number
}

const waiting = prepared((orm) => {
  const { recipient, sender, weight } = deliveries
  return orm
    .select({ recipient, messages: count(), bytes: sum(weight).mapWith(Number) })
    .from(deliveries)
    .where(and(anyOf(recipient, sql.placeholder("recipients")), isUnread, eq(sender, sql.placeholder("sender"))))
    .groupBy(recipient)
})

/**
 * How much one sender has waiting for one person. Between counts it is only added to, so it errs
 * high, and the database is asked again before anything is refused.
 */
export class UnreadQuota {
  readonly #orm: Orm
  readonly #limits: QuotaLimits
  #usage = new Map<string, Promise<QuotaLimits>>()
  #countedAt = performance.now()

  constructor(orm: Orm, limits: QuotaLimits = { messages: MAX_UNREAD_MESSAGES, bytes: MAX_UNREAD_BYTES }) {
    this.#orm = orm
    this.#limits = limits
  }

  /** Says, for each recipient, whether there is room for a message of at most `bytes`. */
  async reserve(sender: PersonId, recipients: PersonId[], bytes: number): Promise<boolean[]> {
    if (performance.now() - this.#countedAt > TRUSTED_FOR_MS)
      [this.#usage, this.#countedAt] = [new Map(), performance.now()]
    const hasRoom = (used: QuotaLimits): boolean =>
      used.messages < this.#limits.messages && used.bytes < this.#limits.bytes
    const estimates = await this.#usageOf(sender, recipients)
    const doubtful = recipients.filter((_, index) => !hasRoom(estimates[index] as QuotaLimits))
    for (const recipient of doubtful) this.#usage.delete(sender + recipient)
    return (doubtful.length > 0 ? await this.#usageOf(sender, recipients) : estimates).map((used) => {
      if (!hasRoom(used)) return false
      used.messages += 1
      used.bytes += bytes
      return true
    })
  }

  #usageOf(sender: PersonId, recipients: PersonId[]): Promise<QuotaLimits[]> {
    const usage = this.#usage
    const unknown = recipients.filter((recipient) => !usage.has(sender + recipient))
    if (unknown.length > 0) {
      const counted = this.#count(sender, unknown)
      counted.catch(() => unknown.map((recipient) => usage.delete(sender + recipient)))
      for (const recipient of unknown)
        usage.set(
          sender + recipient,
          counted.then((found) => found.get(recipient) ?? { messages: 0, bytes: 0 }),
        )
    }
    return Promise.all(recipients.map((recipient) => usage.get(sender + recipient) as Promise<QuotaLimits>))
  }

  async #count(sender: PersonId, recipients: PersonId[]): Promise<Map<PersonId, QuotaLimits>> {
    const rows = await waiting(this.#orm).execute({ sender, recipients: recipients.join() })
    return new Map(rows.map(({ recipient, ...used }) => [recipient, used]))
  }
}
