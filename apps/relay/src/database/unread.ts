import type { PersonId } from "@crosstalk/protocol"
import { and, eq, sql } from "drizzle-orm"
import type { Orm } from "./database.ts"
import { deliveries } from "./schema.ts"

/** Written out, with no parameters, so that the planner can match the partial index. */
export const isUnread = sql`${deliveries.status} in ('stored', 'noticed')`

/** Refuses the unread mail of a person who can never read again, so that its senders are not left waiting. */
export async function returnUnread(orm: Orm, recipient: PersonId): Promise<void> {
  await orm
    .update(deliveries)
    .set({ status: "refused", reason: "recipient_gone" })
    .where(and(eq(deliveries.recipient, recipient), isUnread))
}
