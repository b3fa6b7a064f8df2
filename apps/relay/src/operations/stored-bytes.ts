import { MIB, type PersonId, Refused, SECOND_MS } from "@crosstalk/protocol"
import { eq, sql } from "drizzle-orm"
import type { Database, Orm } from "../database/database.ts"
import { messages, sliceChunks } from "../database/schema.ts"
import type { ReportFailure } from "../failure.ts"

/** Or empty chunks would be free. */
const MIN_ROW_BYTES = 512
const RECOUNT_EVERY_MS = 10 * 60 * SECOND_MS
const RECOUNT_WHEN_FULL_MS = 10 * SECOND_MS

/** What each person has sent and the relay still keeps. The running figure errs high, so it is checked before a refusal. */
export class StoredBytes {
  readonly #orm: Orm
  readonly #database: Database
  readonly #limit: number
  readonly #reportFailure: ReportFailure
  readonly #usage = new Map<PersonId, { bytes: number; countedAt: number; checkedAt: number; check?: Promise<void> }>()
  #diskIsShort = false

  constructor(database: Database, limit: number, reportFailure: ReportFailure) {
    this.#orm = database.orm
    this.#database = database
    this.#limit = limit
    this.#reportFailure = reportFailure
  }

  /** Gives the refusal if there is no room. */
  async reserve(person: PersonId, size: number): Promise<Refused | undefined> {
    const bytes = Math.max(size, MIN_ROW_BYTES)
    const shortage = this.#database.shortage?.()
    if (shortage && !this.#diskIsShort) this.#reportFailure(`${shortage} New mail is refused until there is room.`)
    this.#diskIsShort = shortage !== undefined
    // Not `storage_full`, which is final: this one leaves the message in its sender's outbox.
    if (shortage) return new Refused({ code: "relay_unavailable" })
    if (this.#limit === 0) return undefined
    const usage = this.#usage.get(person) ?? {
      bytes: 0,
      countedAt: Number.NEGATIVE_INFINITY,
      checkedAt: Number.NEGATIVE_INFINITY,
    }
    this.#usage.set(person, usage)
    const fits = (): boolean => usage.bytes + bytes <= this.#limit
    const now = performance.now()
    if (fits() && now - usage.countedAt > RECOUNT_EVERY_MS) {
      usage.countedAt = now
      const before = usage.bytes
      this.#count(person).then((counted) => {
        usage.bytes += counted - before
      }, this.#reportFailure)
    }
    if (!fits() && now - usage.checkedAt > RECOUNT_WHEN_FULL_MS) {
      usage.checkedAt = now
      usage.check = this.#count(person).then((counted) => {
        usage.bytes = counted
      }, this.#reportFailure)
    }
    if (!fits()) await usage.check
    if (!fits()) return new Refused({ code: "storage_full", limitMib: Math.round(this.#limit / MIB) })
    usage.bytes += bytes
    return undefined
  }

  async #count(person: PersonId): Promise<number> {
    const totals = await Promise.all([
      this.#orm
        .select({ bytes: sql`coalesce(sum(octet_length(${messages.body})), 0)`.mapWith(Number) })
        .from(messages)
        .where(eq(messages.sender, person)),
      this.#orm
        .select({
          bytes: sql`coalesce(sum(greatest(octet_length(${sliceChunks.data}), ${MIN_ROW_BYTES}::int)), 0)`.mapWith(
            Number,
          ),
        })
        .from(sliceChunks)
        .where(eq(sliceChunks.sender, person)),
    ])
    return totals.flat().reduce((sum, { bytes }) => sum + bytes, 0)
  }
}
