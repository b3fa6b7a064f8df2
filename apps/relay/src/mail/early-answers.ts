import { MOVES, type Outcome, type PersonId, type RandomId } from "@crosstalk/protocol"
import { and, eq, lt, sql } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { deliveries, messages } from "../database/schema.ts"
import { recentlyRestored } from "../identity/recovery.ts"
import { MOVE_ITEMS } from "./commit-statement.ts"

/** After a restore, an answer can be sent again before its ask or handoff is. Finished work must not come back open. */
export async function applyEarlyAnswers(orm: Orm, asker: PersonId, item: RandomId, now: Date): Promise<void> {
  if (!(await recentlyRestored(orm, now))) return
  const answers = await orm
    .select({ id: messages.id, sender: messages.sender, outcome: messages.outcome })
    .from(deliveries)
    .innerJoin(messages, eq(messages.id, deliveries.message))
    .where(
      and(
        eq(deliveries.recipient, asker),
        eq(deliveries.replyTo, item),
        eq(deliveries.kind, "answer"),
        lt(deliveries.position, sql`(select position from messages where id = ${item})`),
      ),
    )
    .orderBy(deliveries.position)
  for (const { id, sender, outcome } of answers) {
    await orm.execute(sql`
      with checked as (
        select ${id}::text as id, ${item}::text as reply_to, ${sender}::text as sender, null::text as refusal,
          array[${asker}::text] as recipients, ${JSON.stringify(MOVES[outcome as Outcome] ?? [])}::text::json as moves
      ) ${sql.raw(MOVE_ITEMS)}`)
  }
}
