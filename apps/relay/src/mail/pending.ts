import type { DeliveryId, Params, PersonId, RandomId, Result } from "@crosstalk/protocol"
import { and, eq, gt, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { deliveries, items, messages } from "../database/schema.ts"
import { isUnread } from "../database/unread.ts"
import { concerns } from "./history.ts"
import { isMail } from "./mailbox.ts"

/** Well within a frame, whatever the number of digits. */
const POSITIONS_PER_PAGE = 20_000

export async function pendingOf(
  orm: Orm,
  person: PersonId,
  { state, after }: Params<"pending">,
): Promise<Result<"pending">> {
  const found =
    state === "unread"
      ? orm
          .select({ position: deliveries.position })
          .from(deliveries)
          .where(and(eq(deliveries.recipient, person), isUnread, isMail, gt(deliveries.position, after)))
          .orderBy(deliveries.position)
      : orm
          .select({ position: messages.position })
          .from(items)
          .innerJoin(messages, eq(messages.id, items.id))
          .where(and(concerns(person), eq(items.state, state), gt(messages.position, after)))
          .orderBy(messages.position)
  const page = found.limit(POSITIONS_PER_PAGE).as("page")
  // One text is decoded far faster than a row for each.
  const [row] = await orm
    .select({ list: sql<string | null>`string_agg(${page.position}::text, ',' order by ${page.position})` })
    .from(page)
  const positions = row?.list?.split(",").map(Number) ?? []
  return { positions, more: positions.length === POSITIONS_PER_PAGE }
}

export async function recipientsOf(orm: Orm, item: RandomId): Promise<PersonId[]> {
  const [row] = await orm.select({ recipients: items.recipients }).from(items).where(eq(items.id, item))
  return row?.recipients ?? []
}

export async function sendersOf(orm: Orm, ids: DeliveryId[]): Promise<PersonId[]> {
  const rows = await orm.selectDistinct({ sender: deliveries.sender }).from(deliveries).where(anyOf(deliveries.id, ids))
  return rows.map(({ sender }) => sender)
}
