import type { Arriving, DeliveryId, Kind, PersonId, RandomId, RoutableDelivery } from "@crosstalk/protocol"
import { and, eq, not, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { deliveries } from "../database/schema.ts"

/** Written out, with no parameters, so that the planner can match the partial index. */
export const isUnread = sql`${deliveries.status} in ('stored', 'noticed')`

/** An unread delivery, without its body. */
export interface Pending extends RoutableDelivery, Arriving {
  id: DeliveryId
  recipient: PersonId
  kind: Kind
  replyTo: RandomId | null
  bytes: number
}

export interface Claim {
  id: DeliveryId
  from: RandomId | null
  to: RandomId | null
}

export async function pendingFor(orm: Orm, people: PersonId[]): Promise<Pending[]> {
  const rows = await orm
    .select()
    .from(deliveries)
    .where(and(anyOf(deliveries.recipient, people), isUnread))
    .orderBy(deliveries.position)
  return rows.map(({ anchor, session, repo, branch, sentBy, status, ...delivery }) => ({
    ...delivery,
    noticed: status === "noticed",
    route: {
      anchor: anchor ?? undefined,
      session: session ?? undefined,
      repo: repo ?? undefined,
      branch: branch ?? undefined,
      sentBy: sentBy ?? undefined,
    },
  }))
}

/** Moves each delivery only if its holder is still the one that was seen. Gives those that moved. */
export async function claim(orm: Orm, claims: Claim[]): Promise<Set<DeliveryId>> {
  if (claims.length === 0) return new Set()
  const ids = claims.map(({ id }) => id)
  const moved = await orm
    .update(deliveries)
    .set({ holder: sql`claims."to"` })
    .from(sql`json_to_recordset(${JSON.stringify(claims)}::text::json) as claims(id text, "from" text, "to" text)`)
    .where(
      and(
        anyOf(deliveries.id, ids),
        sql`${deliveries.id} = claims.id and ${deliveries.holder} is not distinct from claims."from"`,
      ),
    )
    .returning({ id: deliveries.id })
  return new Set(moved.map(({ id }) => id))
}

export async function pass(orm: Orm, recipient: PersonId, session: RandomId, ids: DeliveryId[]): Promise<void> {
  await orm
    .update(deliveries)
    .set({ passedBy: sql`array_append(${deliveries.passedBy}, ${session})` })
    .where(
      and(
        anyOf(deliveries.id, ids),
        eq(deliveries.recipient, recipient),
        not(sql`${session} = any(${deliveries.passedBy})`),
      ),
    )
}

/** For someone who will never read again, so that their senders are not left waiting. */
export async function returnUnread(orm: Orm, recipient: PersonId): Promise<void> {
  await orm
    .update(deliveries)
    .set({ status: "refused", reason: "recipient_gone" })
    .where(and(eq(deliveries.recipient, recipient), isUnread))
}
