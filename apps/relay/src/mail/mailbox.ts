import {
  type DeliveryId,
  groupBy,
  ITEM_KINDS,
  MAX_PAGE_DELIVERIES,
  type Mail,
  NAMED_MAIL_WAIT_MS,
  type Params,
  type PersonId,
  type RandomId,
  type Receipt,
  Refused,
  type Result,
} from "@crosstalk/protocol"
import { and, asc, count, desc, eq, gt, isNull, like, lte, ne, not, or, type SQL, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { deliveries, items, messages, sessions } from "../database/schema.ts"
import { isUnread } from "./deliveries.ts"
import { firstPage } from "./page.ts"

const RECENT_RECEIPTS = 100

/** Not an invitation's notice, and not expired. */
export const isMail = and(ne(deliveries.kind, "invitation"), gt(deliveries.bytes, 0))
const isItem = anyOf(deliveries.kind, ITEM_KINDS)
const isFyi = eq(deliveries.intent, "fyi")
const CLASSES = { items: isItem, pressing: and(not(isItem), not(isFyi)), rest: and(not(isItem), isFyi) }

const item = { state: items.state, taker: items.taker }

/** A terminal has no session. */
export interface Reader {
  person: PersonId
  session: RandomId | undefined
}

/** Changes nothing: only a mark consumes mail. */
export async function fetchMail(
  orm: Orm,
  reader: Reader,
  { all, after, only }: Params<"mail.fetch">,
  now: Date,
): Promise<Result<"mail.fetch">> {
  const unread = await orm
    .select({ id: deliveries.id, bytes: deliveries.bytes })
    .from(deliveries)
    .where(
      and(
        unreadOf(reader),
        gt(deliveries.position, after),
        all ? undefined : dueTo(reader, now),
        only && CLASSES[only],
      ),
    )
    .orderBy(deliveries.position)
    .limit(MAX_PAGE_DELIVERIES + 1)
  const page = firstPage(unread).map(({ id }) => id)
  return { mail: await loadMail(orm, page), more: page.length < unread.length }
}

export async function countMail(orm: Orm, reader: Reader, now: Date): Promise<Result<"mail.count">> {
  const [{ total, here } = { total: 0, here: 0 }] = await orm
    .select({ total: count(), here: sql`count(*) filter (where ${dueTo(reader, now)})`.mapWith(Number) })
    .from(deliveries)
    .where(unreadOf(reader))
  return { here, elsewhere: total - here }
}

export async function loadMail(orm: Orm, ids: DeliveryId[]): Promise<Mail[]> {
  return ids.length === 0 ? [] : selectMail(orm, anyOf(deliveries.id, ids))
}

/** One message, read or not, for its sender or a recipient. */
export async function getMail(orm: Orm, { person, session }: Reader, id: RandomId): Promise<Mail> {
  // Of a broadcast to one's own sessions, each gets its own delivery.
  const ownFirst = sql`${deliveries.holder} is distinct from ${session ?? ""}`
  const [mail] = await selectMail(orm, and(eq(deliveries.message, id), seenBy(person), isMail), ownFirst)
  if (!mail) throw new Refused({ code: "unknown_message" })
  return mail
}

/** The receipt for one message, or for the most recent, newest first. */
export async function receiptsOf(orm: Orm, sender: PersonId, id?: RandomId): Promise<Receipt[]> {
  const sent = await orm
    .select({ id: messages.id, kind: messages.kind, storedAt: messages.storedAt, item })
    .from(messages)
    .leftJoin(items, eq(items.id, messages.id))
    .where(and(eq(messages.sender, sender), id ? eq(messages.id, id) : ne(messages.kind, "invitation")))
    .orderBy(desc(messages.position))
    .limit(RECENT_RECEIPTS)
  const { message, recipient, status, reason, unattended, skimmed } = deliveries
  const ids = sent.map((row) => row.id)
  const rows = await orm
    .select({ message, person: recipient, status, reason, unattended, skimmed })
    .from(deliveries)
    .where(anyOf(message, ids))
  const recipients = groupBy(rows, (row) => row.message)
  return sent.map((row) => ({
    ...row,
    storedAt: row.storedAt.getTime(),
    recipients: recipients.get(row.id)?.map(({ message: _, ...state }) => state) ?? [],
  }))
}

async function selectMail(
  orm: Orm,
  condition: SQL | undefined,
  order: SQL = asc(deliveries.position),
): Promise<Mail[]> {
  const { sender, kind, outcome, replyTo, room, body, storedAt } = messages
  const { id: delivery, position, intent } = deliveries
  const rows = await orm
    .select({ delivery, position, intent, sender, kind, outcome, replyTo, room, body, storedAt, item })
    .from(deliveries)
    .innerJoin(messages, eq(messages.id, deliveries.message))
    .leftJoin(items, eq(items.id, deliveries.message))
    .where(condition)
    .orderBy(order)
  return rows.map((row) => ({ ...row, storedAt: row.storedAt.getTime() }))
}

/** One delivery stands for a message: a recipient's own, and for its sender the first. */
export function seenBy(person: PersonId): SQL | undefined {
  return or(eq(deliveries.recipient, person), and(eq(deliveries.sender, person), like(deliveries.id, "%.0")))
}

function unreadOf({ person, session }: Reader): SQL | undefined {
  return and(
    eq(deliveries.recipient, person),
    isUnread,
    isMail,
    session ? sql`${deliveries.sentBy} is distinct from ${session}` : undefined,
  )
}

/** A session reads what it holds and what no live session does. A terminal reads all that waits for no one session. */
function dueTo({ person, session }: Reader, now: Date): SQL | undefined {
  const waitsForNobody = or(
    isNull(deliveries.anchor),
    lte(deliveries.storedAt, new Date(now.getTime() - NAMED_MAIL_WAIT_MS)),
  )
  if (!session) return waitsForNobody
  const live = sql`select ${sessions.id} from ${sessions} where ${and(eq(sessions.person, person), gt(sessions.leaseUntil, now))}`
  const unheld = or(isNull(deliveries.holder), sql`${deliveries.holder} not in (${live})`)
  return or(eq(deliveries.holder, session), and(waitsForNobody, unheld))
}
