import { MAX_UNREAD_BYTES, MAX_UNREAD_MESSAGES, MINUTE_MS, type PersonId } from "@crosstalk/protocol"
import { and, count, eq, sql, sum } from "drizzle-orm"
import { anyOf, type Orm, prepared } from "../database/database.ts"
import { deliveries } from "../database/schema.ts"
import { isUnread } from "../database/unread.ts"

/** How long counts are cached, and so how long another replica's sends can go uncounted. */
const CACHE_MS = MINUTE_MS

/** A sender can name any recipient, real or not. */
const MAX_CACHED = 50_000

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
 * Limits the unread mail from one sender to one recipient. Cached counts only grow, so they may be too high, and the
 * database is asked again before anything is refused.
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

  /** Returns, for each recipient, whether a message of at most `bytes` fits in the quota. */
  async reserve(sender: PersonId, recipients: PersonId[], bytes: number): Promise<boolean[]> {
    if (performance.now() - this.#countedAt > CACHE_MS || this.#usage.size > MAX_CACHED)
      [this.#usage, this.#countedAt] = [new Map(), performance.now()]
    const underQuota = (used: QuotaLimits): boolean =>
      used.messages < this.#limits.messages && used.bytes < this.#limits.bytes
    const counting = this.#usageOf(sender, recipients)
    const estimates = await Promise.all(counting)
    const seemFull = recipients.filter((recipient, index) => {
      if (underQuota(estimates[index] as QuotaLimits)) return false
      // Sends that came together share one recount.
      if (this.#usage.get(sender + recipient) === counting[index]) this.#usage.delete(sender + recipient)
      return true
    })
    return (seemFull.length > 0 ? await Promise.all(this.#usageOf(sender, recipients)) : estimates).map((used) => {
      if (!underQuota(used)) return false
      used.messages += 1
      used.bytes += bytes
      return true
    })
  }

  #usageOf(sender: PersonId, recipients: PersonId[]): Promise<QuotaLimits>[] {
    const usage = this.#usage
    const unknown = recipients.filter((recipient) => !usage.has(sender + recipient))
    if (unknown.length > 0) {
      const counted = this.#count(sender, unknown)
      // A failed count must not stay cached. The caller gets the error through the promises below.
      counted.catch(() => unknown.map((recipient) => usage.delete(sender + recipient)))
      for (const recipient of unknown)
        usage.set(
          sender + recipient,
          counted.then((found) => found.get(recipient) ?? { messages: 0, bytes: 0 }),
        )
    }
    return recipients.map((recipient) => usage.get(sender + recipient) as Promise<QuotaLimits>)
  }

  async #count(sender: PersonId, recipients: PersonId[]): Promise<Map<PersonId, QuotaLimits>> {
    const rows = await waiting(this.#orm).execute({ sender, recipients: recipients.join() })
    return new Map(rows.map(({ recipient, ...used }) => [recipient, used]))
  }
}
