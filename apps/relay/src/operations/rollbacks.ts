import { EventEmitter } from "node:events"
import type { PublicKey, RandomId } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import pLimit from "p-limit"
import { anyOf, type Orm } from "../database/database.ts"
import { messages, relay } from "../database/schema.ts"
import { beginEpoch, type Epoch, epochIn, identify } from "../identity/epoch.ts"
import { openLinkKeys } from "../identity/links.ts"
import type { Vouched } from "../identity/vouchers.ts"

/** Grows with each log entry, removal and promotion, and never falls unless the database goes back. */
const PROGRESS = sql`
  (select coalesce(sum(log_length + case when barred then 2 else admin::int end), 0) from people)
  + (select coalesce(sum(log_length), 0) from rooms)`.mapWith(Number)

/**
 * Finds out that the database was put back by its own means, such as a snapshot or a failover, and begins a new epoch
 * as a restore does. A running relay sees that for itself. One that started afterwards needs a client's voucher.
 */
export class Rollbacks extends EventEmitter<{ epoch: [] }> {
  #epoch: Epoch
  readonly #orm: Orm
  readonly #now: () => Date
  readonly #retentionMs: number
  /** Links made since the start are newer than any rollback before it. */
  readonly #linksAtStart: PublicKey[]
  readonly #inTurn = pLimit(1)
  /** One message from each commit since the last check, and the last one before it. */
  #acknowledged: { id: RandomId; at: number }[] = []
  #progress = 0

  static async watch(orm: Orm, retentionMs: number, now: () => Date): Promise<Rollbacks> {
    const rollbacks = new Rollbacks(orm, await identify(orm, now()), await openLinkKeys(orm, now()), retentionMs, now)
    await rollbacks.check()
    return rollbacks
  }

  private constructor(orm: Orm, epoch: Epoch, linksAtStart: PublicKey[], retentionMs: number, now: () => Date) {
    super()
    this.#orm = orm
    this.#epoch = epoch
    this.#linksAtStart = linksAtStart
    this.#retentionMs = retentionMs
    this.#now = now
  }

  get epoch(): Epoch {
    return this.#epoch
  }

  /** A commit's messages are acknowledged in the same instant, and the last of them stands for all. */
  stored(id: RandomId): void {
    const at = this.#now().getTime()
    if (this.#acknowledged.at(-1)?.at === at) this.#acknowledged.pop()
    this.#acknowledged.push({ id, at })
  }

  /** Also adopts an epoch that another replica has begun. */
  check(): Promise<void> {
    return this.#inTurn(async () => {
      const checked = this.#acknowledged.filter(({ at }) => at > this.#now().getTime() - this.#retentionMs)
      const ids = [...new Set(checked.map(({ id }) => id))]
      const found = sql`(select count(*) from ${messages} where ${anyOf(messages.id, ids)})`.mapWith(Number)
      const [now] = await this.#orm.select({ row: relay, progress: PROGRESS, found }).from(relay)
      if (!now) return
      const epoch = epochIn(now.row)
      const lost = now.found < ids.length || now.progress < this.#progress || epoch.since < this.#epoch.since
      this.#adopt(lost ? await beginEpoch(this.#orm, this.#epoch.since, this.#now()) : epoch)
      this.#progress = now.progress
      const done = new Set(lost ? checked : checked.slice(0, -1))
      this.#acknowledged = this.#acknowledged.filter((each) => !done.has(each))
    })
  }

  /** A client has shown a voucher for something that the database lacks. */
  async proved({ since }: Vouched): Promise<void> {
    if (since < this.#epoch.since) return
    await this.check()
    await this.#inTurn(async () => this.#adopt(await beginEpoch(this.#orm, since, this.#now(), this.#linksAtStart)))
  }

  #adopt(epoch: Epoch): void {
    const changed = epoch.id !== this.#epoch.id
    this.#epoch = epoch
    if (changed) this.emit("epoch")
  }
}
