import type { Arriving, DeliveryId, PersonId, RandomId, RoutableDelivery, Route } from "@crosstalk/protocol"
import { and, eq, not, sql } from "drizzle-orm"
import { anyOf, type Orm, prepared } from "../database/database.ts"
import { deliveries } from "../database/schema.ts"
import { isUnread } from "../database/unread.ts"

/** An unread delivery, without its body. */
export interface UnreadDelivery extends RoutableDelivery, Arriving {
  id: DeliveryId
  recipient: PersonId
  kind: string
  replyTo: RandomId | null
  bytes: number
}

export interface Claim {
  id: DeliveryId
  from: RandomId | null
  to: RandomId | null
}

/** A delivery remembers only the last sessions that passed it on. */
const MAX_PASSES = 64

const unreadOfPeople = prepared((orm) => {
  const { id, recipient, sender, kind, intent, replyTo, room, stranger, holder, passedBy, storedAt, bytes } = deliveries
  const { anchor, session, repo, branch, sentBy, status, position } = deliveries
  const noticed = sql<boolean>`${status} = 'noticed'`
  const route = sql<Route>`json_strip_nulls(json_build_object(
    'anchor', ${anchor}, 'session', ${session}, 'repo', ${repo}, 'branch', ${branch}, 'sentBy', ${sentBy}))`
  const newest = sql`
    select unnest((array_agg(id order by position desc))[:(${sql.placeholder("perSender")}::text::json ->> recipient)::int])
    from ${deliveries} where ${and(anyOf(recipient, sql.placeholder("people")), isUnread)}
    group by recipient, sender`
  const columns = { id, recipient, sender, kind, intent, replyTo, room, stranger, route, holder }
  return orm
    .select({ ...columns, storedAt, bytes, noticed, passedBy })
    .from(deliveries)
    .where(sql`${id} = any(array(${newest}))`)
    .orderBy(position)
})

/** For each person, their newest unread mail from each sender, up to the given count. Oldest first. */
export function pendingFor(orm: Orm, perSender: Record<PersonId, number>): Promise<UnreadDelivery[]> {
  return unreadOfPeople(orm).execute({ people: Object.keys(perSender).join(), perSender: JSON.stringify(perSender) })
}

/** Compare-and-set on each delivery's holder. Returns the deliveries that changed. */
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
    .set({ passedBy: sql`(array_prepend(${session}, ${deliveries.passedBy}))[:${MAX_PASSES}::int]` })
    .where(
      and(
        anyOf(deliveries.id, ids),
        eq(deliveries.recipient, recipient),
        not(sql`${session} = any(${deliveries.passedBy})`),
      ),
    )
}
