import { DAY_MS, MAX_PAGE_DELIVERIES } from "@crosstalk/protocol"
import { and, gte, lt, type SQL, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { deliveries, items, messages, sliceChunks, unsendings } from "../database/schema.ts"
import { isUnread } from "../database/unread.ts"
import { DELETED_BYTES_AT_ONCE, firstPage } from "../mail/page.ts"
import { deleteChunks } from "../mail/slices.ts"

/** How long a sender can still see that a message expired. */
const RECEIPTS_KEPT_MS = 30 * DAY_MS

/**
 * Deletes bodies and slices stored before `cutoff`, read or not, and later their receipts. `earlierCutoff` is the
 * cutoff of the last finished run: starting there avoids scanning a month of receipts.
 */
export async function expireMail(orm: Orm, cutoff: Date, earlierCutoff: Date): Promise<void> {
  const expiring = and(lt(messages.storedAt, cutoff), sql`${messages.body} <> ''`)
  await inBatches(orm, expiring, earlierCutoff, async (tx, ids) => {
    await tx
      .update(deliveries)
      .set({ status: "expired" })
      .where(and(anyOf(deliveries.message, ids), isUnread))
    await tx.update(deliveries).set({ bytes: 0, weight: 0 }).where(anyOf(deliveries.message, ids))
    await tx
      .update(items)
      .set({ state: "expired" })
      .where(and(anyOf(items.id, ids), sql`${items.state} in ('open', 'accepted')`))
    await tx.update(messages).set({ body: "" }).where(anyOf(messages.id, ids))
  })
  const forgotten = lt(messages.storedAt, new Date(cutoff.getTime() - RECEIPTS_KEPT_MS))
  await inBatches(orm, forgotten, new Date(0), async (tx, ids) => {
    await tx.delete(deliveries).where(anyOf(deliveries.message, ids))
    await tx.delete(items).where(anyOf(items.id, ids))
    await tx.delete(messages).where(anyOf(messages.id, ids))
  })
  await orm.delete(unsendings).where(lt(unsendings.at, new Date(cutoff.getTime() - RECEIPTS_KEPT_MS)))
}

/** Short transactions, oldest first, each starting where the last ended. Row locks keep replicas from overlapping. */
async function inBatches(
  orm: Orm,
  due: SQL | undefined,
  start: Date,
  work: (tx: Orm, ids: string[]) => Promise<void>,
): Promise<void> {
  for (let from = start; ; await new Promise(setImmediate)) {
    const rows = await orm
      .select({ id: messages.id, storedAt: messages.storedAt, bytes: sql<number>`octet_length(${messages.body})` })
      .from(messages)
      .where(and(due, gte(messages.storedAt, from)))
      .orderBy(messages.storedAt)
      .limit(MAX_PAGE_DELIVERIES)
    const ids = firstPage(rows, DELETED_BYTES_AT_ONCE).map(({ id }) => id)
    if (ids.length === 0) return
    // First, so that a run that is cut short finds the message again, and with it the rest of its chunks.
    await deleteChunks(orm, anyOf(sliceChunks.message, ids))
    await orm.transaction(async (tx) => {
      await tx
        .select({ id: messages.id })
        .from(messages)
        .where(anyOf(messages.id, ids))
        .orderBy(messages.id)
        .for("update")
      await work(tx, ids)
    })
    from = rows[ids.length - 1]?.storedAt ?? from
  }
}
