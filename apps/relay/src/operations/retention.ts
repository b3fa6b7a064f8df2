import { DAY_MS } from "@crosstalk/protocol"
import { and, lt, type SQL, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { deliveries, items, messages, sliceChunks } from "../database/schema.ts"
import { isUnread } from "../mail/deliveries.ts"

/** How long a sender can still see that a message expired. */
const RECEIPTS_KEPT_MS = 30 * DAY_MS
const BATCH = 500

/** Deletes bodies and slices past the retention period, read or not, and later their receipts. */
export async function expireMail(orm: Orm, retentionMs: number, now: Date): Promise<void> {
  const cutoff = now.getTime() - retentionMs
  await inBatches(orm, and(lt(messages.storedAt, new Date(cutoff)), sql`${messages.body} <> ''`), async (tx, ids) => {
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
    await tx.delete(sliceChunks).where(anyOf(sliceChunks.message, ids))
  })
  await inBatches(orm, lt(messages.storedAt, new Date(cutoff - RECEIPTS_KEPT_MS)), async (tx, ids) => {
    await tx.delete(deliveries).where(anyOf(deliveries.message, ids))
    await tx.delete(items).where(anyOf(items.id, ids))
    await tx.delete(messages).where(anyOf(messages.id, ids))
  })
}

/** Short transactions, which replicas share out between them. */
async function inBatches(
  orm: Orm,
  due: SQL | undefined,
  work: (tx: Orm, ids: string[]) => Promise<void>,
): Promise<void> {
  for (let found = BATCH; found === BATCH; await new Promise(setImmediate)) {
    found = await orm.transaction(async (tx) => {
      const rows = await tx
        .select({ id: messages.id })
        .from(messages)
        .where(due)
        .limit(BATCH)
        .for("update", { skipLocked: true })
      if (rows.length > 0)
        await work(
          tx,
          rows.map(({ id }) => id),
        )
      return rows.length
    })
  }
}
