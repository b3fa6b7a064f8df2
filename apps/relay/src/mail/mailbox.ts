import {
  type DeliveryId,
  groupBy,
  ITEM_KINDS,
  MAX_PAGE_DELIVERIES,
  MAX_RECEIPTS,
  NAMED_MAIL_WAIT_MS,
  type Params,
  type PersonId,
  type RandomId,
  type Receipt,
  Refused,
  type Result,
  type SealedDelivery,
} from "@crosstalk/protocol"
import {
  and,
  asc,
  count,
  desc,
  eq,
  gt,
  isNull,
  like,
  lte,
  ne,
  not,
  or,
  type Placeholder,
  type SQL,
  sql,
} from "drizzle-orm"
import { Batcher } from "../batcher.ts"
import { anyOf, type Orm, prepared } from "../database/database.ts"
import { deliveries, items, messages, sessions } from "../database/schema.ts"
import { isUnread } from "../database/unread.ts"
import { firstPage } from "./page.ts"

/** Not an invitation's notice, and not expired. */
export const isMail = and(ne(deliveries.kind, "invitation"), gt(deliveries.bytes, 0))
const mailClass = sql`case when ${anyOf(deliveries.kind, ITEM_KINDS)} then 'items' when ${deliveries.intent} = 'fyi' then 'rest' else 'pressing' end`

const storedAt = sql`(extract(epoch from ${messages.storedAt}) * 1000)::bigint`.mapWith(Number)
const item = { state: items.state, taker: items.taker }

/** A terminal has no session. */
export interface Reader {
  person: PersonId
  session: RandomId | undefined
}

const given = { person: sql.placeholder("person"), session: sql`${sql.placeholder("session")}::text` }

const unreadOfReader = and(
  eq(deliveries.recipient, given.person),
  isUnread,
  isMail,
  sql`(${deliveries.sentBy} = ${given.session}) is not true`,
)

const notReserved = or(isNull(deliveries.anchor), lte(deliveries.storedAt, sql.placeholder("namedUntil")))
const liveSessions = sql`select ${sessions.id} from ${sessions} where ${and(eq(sessions.person, given.person), gt(sessions.leaseUntil, sql.placeholder("now")))}`
/**
 * A session reads the mail that it holds, and mail that no live session holds. A terminal reads all mail that is not
 * reserved for one session.
 */
const dueToReader = or(
  eq(deliveries.holder, given.session),
  and(
    notReserved,
    or(isNull(given.session), isNull(deliveries.holder), sql`${deliveries.holder} not in (${liveSessions})`),
  ),
)

function readerAt({ person, session }: Reader, now: Date): Record<string, string | null> {
  const namedUntil = new Date(now.getTime() - NAMED_MAIL_WAIT_MS).toISOString()
  return { person, session: session ?? null, now: now.toISOString(), namedUntil }
}

const unreadPage = prepared((orm) =>
  orm
    .select({ id: deliveries.id, bytes: deliveries.bytes })
    .from(deliveries)
    .where(
      and(
        unreadOfReader,
        gt(deliveries.position, sql.placeholder("after")),
        or(sql`${sql.placeholder("all")}`, dueToReader),
        sql`(${mailClass} = ${sql.placeholder("only")}) is not false`,
      ),
    )
    .orderBy(deliveries.position)
    .limit(MAX_PAGE_DELIVERIES + 1),
)

/** Changes nothing: only a mark consumes mail. */
export async function fetchMail(
  orm: Orm,
  reader: Reader,
  { all, after, only }: Params<"mail.fetch">,
  now: Date,
): Promise<Result<"mail.fetch">> {
  const unread = await unreadPage(orm).execute({ all, after, only: only ?? null, ...readerAt(reader, now) })
  const page = firstPage(unread).map(({ id }) => id)
  return { mail: await loadMail(orm, page), more: page.length < unread.length }
}

// A subquery is hashed once. `anyOf` would search the whole list for each row.
const isApart = sql`${deliveries.id} in (select unnest(string_to_array(${sql.placeholder("apart")}, ',')))`
const countOf = (condition: SQL | undefined) => sql`count(*) filter (where ${condition})`.mapWith(Number)
const unreadCounts = prepared((orm) =>
  orm
    .select({ total: count(), here: countOf(and(dueToReader, not(isApart))), apart: countOf(isApart) })
    .from(deliveries)
    .where(unreadOfReader),
)

export async function countMail(
  orm: Orm,
  reader: Reader,
  now: Date,
  ids?: DeliveryId[],
): Promise<Result<"mail.count">> {
  const counts = await unreadCounts(orm).execute({ ...readerAt(reader, now), apart: ids?.join() ?? "" })
  const [{ total, here, apart } = { total: 0, here: 0, apart: 0 }] = counts
  return { here, elsewhere: total - here - apart, apart: ids && apart }
}

function mailWhere(condition: SQL | undefined, order: SQL, limit: number) {
  const { sender, kind, outcome, replyTo, room, body } = messages
  const { id: delivery, position, intent } = deliveries
  return prepared((orm) =>
    orm
      .select({ delivery, position, intent, sender, kind, outcome, replyTo, room, body, storedAt, item })
      .from(deliveries)
      .innerJoin(messages, eq(messages.id, deliveries.message))
      .leftJoin(items, eq(items.id, deliveries.message))
      .where(condition)
      .orderBy(order)
      .limit(limit),
  )
}

const mailByDelivery = mailWhere(
  anyOf(deliveries.id, sql.placeholder("ids")),
  asc(deliveries.position),
  MAX_PAGE_DELIVERIES,
)

export async function loadMail(orm: Orm, ids: DeliveryId[]): Promise<SealedDelivery[]> {
  return ids.length === 0 ? [] : mailByDelivery(orm).execute({ ids: ids.join() })
}

const mailByMessage = mailWhere(
  and(eq(deliveries.message, sql.placeholder("id")), seenBy(given.person), isMail),
  // A broadcast to one's own sessions has a delivery for each session. This session's sorts first.
  sql`(${deliveries.holder} = ${given.session}) is not true`,
  1,
)

/** One message, read or not, for its sender or a recipient. */
export async function getMail(orm: Orm, { person, session }: Reader, id: RandomId): Promise<SealedDelivery> {
  const [mail] = await mailByMessage(orm).execute({ id, person, session: session ?? null })
  if (!mail) throw new Refused({ code: "unknown_message" })
  return mail
}

/** The receipt of each of these messages, or of the most recent, newest first. */
export function receiptsOf(orm: Orm, sender: PersonId, ids?: RandomId[]): Promise<Receipt[]> {
  const wanted = ids ? anyOf(messages.id, ids) : ne(messages.kind, "invitation")
  return receiptsWhere(orm, and(eq(messages.sender, sender), wanted), MAX_RECEIPTS)
}

/** Returns a function that finds a sender's receipt for a message. Many repeats or refusals at once share a query. */
export function receiptFinder(orm: Orm): (sender: PersonId, id: RandomId) => Promise<Receipt | undefined> {
  const lookups = new Batcher<{ sender: PersonId; id: RandomId }, Receipt | undefined>(
    async (wanted) => {
      // Of two people who name one id, only its sender gets the receipt.
      const bySender = groupBy(wanted, ({ sender }) => sender)
      const found = new Map<string, Receipt>()
      for (const [sender, own] of bySender) {
        const ids = own.map(({ id }) => id)
        const receipts = await receiptsWhere(orm, and(eq(messages.sender, sender), anyOf(messages.id, ids)), ids.length)
        for (const receipt of receipts) found.set(sender + receipt.id, receipt)
      }
      return wanted.map(({ sender, id }) => found.get(sender + id))
    },
    { maxJobs: MAX_RECEIPTS, maxBytes: Number.POSITIVE_INFINITY, bytesOf: () => 0 },
  )
  return (sender, id) => lookups.submit({ sender, id })
}

async function receiptsWhere(orm: Orm, condition: SQL | undefined, limit: number): Promise<Receipt[]> {
  const sent = await orm
    .select({ id: messages.id, kind: messages.kind, storedAt, item })
    .from(messages)
    .leftJoin(items, eq(items.id, messages.id))
    .where(condition)
    .orderBy(desc(messages.position))
    .limit(limit)
  if (sent.length === 0) return []
  const { message, recipient, status, reason, unattended, skimmed } = deliveries
  const ids = sent.map((row) => row.id)
  const rows = await orm
    .select({ message, person: recipient, status, reason, unattended, skimmed })
    .from(deliveries)
    .where(anyOf(message, ids))
  const recipients = groupBy(rows, (row) => row.message)
  return sent.map((row) => ({
    ...row,
    recipients: recipients.get(row.id)?.map(({ message: _, ...state }) => state) ?? [],
  }))
}

/** Selects one delivery for each message: a recipient's own, or the first for the sender. */
export function seenBy(person: PersonId | Placeholder): SQL | undefined {
  return or(receivedBy(person), and(eq(deliveries.sender, person), like(deliveries.id, "%.0")))
}

export function receivedBy(person: PersonId | Placeholder): SQL | undefined {
  return and(eq(deliveries.recipient, person), sql`${deliveries.status} <> 'unsent'`)
}
