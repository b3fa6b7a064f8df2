import { setImmediate as nextTurn } from "node:timers/promises"
import { MIB, type PersonId, Refused, SECOND_MS } from "@crosstalk/protocol"
import { and, count, eq, gt, sql } from "drizzle-orm"
import pLimit from "p-limit"
import type { Database, Orm } from "../database/database.ts"
import { deliveries, messages, sliceChunks } from "../database/schema.ts"
import type { ReportFailure } from "../failure.ts"

/** The least that a row counts for, so that empty chunks and tiny posts to a full room are not free. */
const MIN_ROW_BYTES = 512
/** How often to count the mail that other replicas have stored. */
const CATCH_UP_EVERY_MS = 10 * 60 * SECOND_MS
const RECOUNT_WHEN_FULL_MS = 10 * SECOND_MS
/** The embedded database answers nobody else during a query, so a long history is counted a little at a time. */
const COUNTED_AT_ONCE = 500

/** The total size of a person's message bodies, up to the position `through`. */
interface Tally {
  bytes: number
  through: number
}

const NOTHING: Tally = { bytes: 0, through: 0 }

interface Usage {
  /** The bytes that this process has accepted. */
  reserved: number
  /** What the last database count adds to `reserved`. Mail that came during the count is in both. */
  correction: number
  tally: Tally
  catchUpAt: number
  recountAt: number
  recount?: Promise<void>
}

/** Limits the stored bytes of each sender. The running total may be too high, so it is recounted before a refusal. */
export class StoredBytes {
  readonly #database: Database
  readonly #limit: number
  readonly #reportFailure: ReportFailure
  readonly #usage = new Map<PersonId, Usage>()
  /** After a start, everyone's count falls due at once. */
  readonly #inBackground = pLimit(1)
  #diskIsShort = false
  #closed = false

  constructor(database: Database, limit: number, reportFailure: ReportFailure) {
    this.#database = database
    this.#limit = limit
    this.#reportFailure = reportFailure
  }

  /** Returns a refusal if the disk or the quota is full. A message has a row for each recipient. */
  async reserve(person: PersonId, size: number, rows = 1): Promise<Refused | undefined> {
    const bytes = Math.max(size, rows * MIN_ROW_BYTES)
    const shortage = this.#database.shortage?.()
    if (shortage && !this.#diskIsShort)
      this.#reportFailure(`${shortage} New mail is refused until there is free space.`)
    this.#diskIsShort = shortage !== undefined
    // Not `storage_full`, which is final: this one leaves the message in its sender's outbox.
    if (shortage) return new Refused({ code: "relay_unavailable" })
    if (this.#limit === 0) return undefined
    const usage = this.#usage.get(person) ?? { reserved: 0, correction: 0, tally: NOTHING, catchUpAt: 0, recountAt: 0 }
    this.#usage.set(person, usage)
    const fits = (): boolean => usage.reserved + usage.correction + bytes <= this.#limit
    if (fits() && performance.now() >= usage.catchUpAt) this.#catchUp(person, usage)
    if (!fits() && performance.now() >= usage.recountAt) usage.recount = this.#recount(person, usage)
    if (!fits()) await usage.recount
    if (!fits()) return new Refused({ code: "storage_full", limitMib: Math.round(this.#limit / MIB) })
    usage.reserved += bytes
    return undefined
  }

  /** Abandons the counts that are under way. */
  close(): Promise<void> {
    this.#closed = true
    return this.#inBackground(async () => {})
  }

  async #catchUp(person: PersonId, usage: Usage): Promise<void> {
    usage.catchUpAt = Number.POSITIVE_INFINITY
    const before = usage.reserved
    const counted = await this.#inBackground(() => this.#count(person, usage, usage.tally, before))
    if (!counted || !this.#database.exclusive) usage.catchUpAt = performance.now() + CATCH_UP_EVERY_MS
  }

  /** From the beginning, since old mail may have expired. */
  async #recount(person: PersonId, usage: Usage): Promise<void> {
    usage.recountAt = Number.POSITIVE_INFINITY
    await this.#count(person, usage, NOTHING, usage.reserved)
    usage.recountAt = performance.now() + RECOUNT_WHEN_FULL_MS
  }

  /** Returns whether the count finished. */
  async #count(person: PersonId, usage: Usage, from: Tally, reservedBefore: number): Promise<boolean> {
    const { orm } = this.#database
    try {
      for (let tally = from; !this.#closed; await nextTurn()) {
        const { bytes, through, rows } = await nextBodies(orm, person, tally.through)
        tally = { bytes: tally.bytes + bytes, through: Math.max(through, tally.through) }
        if (rows === COUNTED_AT_ONCE) continue
        usage.correction = tally.bytes + (await sliceBytes(orm, person)) - reservedBefore
        usage.tally = tally
        return true
      }
    } catch (error) {
      this.#reportFailure(error)
    }
    return false
  }
}

async function nextBodies(orm: Orm, sender: PersonId, after: number): Promise<Tally & { rows: number }> {
  const rows = sql`(select count(*) from ${deliveries} d where d.message = messages.id and d.bytes > 0)`
  const bytes = sql`greatest(octet_length(${messages.body}), ${rows} * ${MIN_ROW_BYTES}::int)`
  const page = orm
    .select({ position: messages.position, bytes: bytes.as("bytes") })
    .from(messages)
    .where(and(eq(messages.sender, sender), gt(messages.position, after)))
    .orderBy(messages.position)
    .limit(COUNTED_AT_ONCE)
    .as("page")
  const [totals] = await orm
    .select({
      rows: count(),
      bytes: sql`coalesce(sum(${page.bytes}), 0)`.mapWith(Number),
      through: sql`coalesce(max(${page.position}), 0)`.mapWith(Number),
    })
    .from(page)
  return totals ?? { ...NOTHING, rows: 0 }
}

async function sliceBytes(orm: Orm, sender: PersonId): Promise<number> {
  const bytes = sql`coalesce(sum(greatest(octet_length(${sliceChunks.data}), ${MIN_ROW_BYTES}::int)), 0)`
  const [total] = await orm
    .select({ bytes: bytes.mapWith(Number) })
    .from(sliceChunks)
    .where(eq(sliceChunks.sender, sender))
  return total?.bytes ?? 0
}
