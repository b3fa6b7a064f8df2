import { ITEM_KINDS, type PersonId, type RandomId } from "@crosstalk/protocol"
import { and, eq, notInArray, sql } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { deliveries, items, messages, sliceChunks, unsendings } from "../database/schema.ts"
import { replayAnswers } from "./resent.ts"

/**
 * Takes a message from those who have not read it, and gives them. If nobody has, its body and slices go too. Its row
 * stays, or its absence would look like a rollback. `handedBack`: it was unsent before, and the relay may have lost the
 * message itself since.
 */
export function unsend(
  orm: Orm,
  { id, sender }: { id: RandomId; sender: PersonId },
  at: Date,
  handedBack = false,
): Promise<PersonId[]> {
  const its = and(eq(deliveries.message, id), eq(deliveries.sender, sender))
  return orm.transaction(async (tx) => {
    const unread = await tx
      .update(deliveries)
      .set({ status: "unsent", reason: null })
      .where(and(its, notInArray(deliveries.status, ["read", "expired", "unsent"])))
      .returning({ recipient: deliveries.recipient, kind: deliveries.kind, replyTo: deliveries.replyTo })
    const recipients = unread.map(({ recipient }) => recipient)
    const [message] = unread
    if (message || handedBack)
      await tx
        .insert(unsendings)
        .values([sender, ...recipients].map((person) => ({ person, message: id, sender, at })))
        .onConflictDoNothing()
    if (!message) return []

    const isKept = (await tx.$count(deliveries, and(its, eq(deliveries.status, "read")))) > 0
    if (!isKept) {
      await tx.update(deliveries).set({ bytes: 0, weight: 0 }).where(its)
      await tx.update(messages).set({ body: "" }).where(eq(messages.id, id))
      await tx.delete(sliceChunks).where(and(eq(sliceChunks.message, id), eq(sliceChunks.sender, sender)))
    }
    const waiting = and(eq(items.id, id), sql`${items.state} in ('open', 'accepted')`)
    if (ITEM_KINDS.includes(message.kind) && (await tx.$count(items, waiting)) > 0) await replayAnswers(tx, id)
    if (message.kind === "answer" && message.replyTo && !isKept) await replayAnswers(tx, message.replyTo)
    return recipients
  })
}
