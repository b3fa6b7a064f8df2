import {
  DEFAULT_ATTENTION,
  isDue,
  MAX_PAGE_DELIVERIES,
  type Params,
  type PersonId,
  type RandomId,
  type Result,
} from "@crosstalk/protocol"
import { and, arrayContains, count, desc, eq, gt, isNull, lt, ne, or, type SQL, sql } from "drizzle-orm"
import { isForStandIn, isPassedOn, landingAt, predictLanding } from "../attention/predict-landing.ts"
import { rulesOf } from "../attention/rules.ts"
import { anyOf, type Orm } from "../database/database.ts"
import { deliveries, items, messages } from "../database/schema.ts"
import { isUnread } from "../database/unread.ts"
import { rosterOf } from "../presence/sessions.ts"
import { getMail, isMail, loadMail, type Reader, receivedBy, seenBy } from "./mailbox.ts"
import { firstPage } from "./page.ts"

const ONE_MORE_THAN_A_PAGE = MAX_PAGE_DELIVERIES + 1

export async function historyOf(
  orm: Orm,
  person: PersonId,
  { before, after = 0, open }: Params<"mail.history">,
): Promise<Result<"mail.history">> {
  const cursor = before ?? Number.MAX_SAFE_INTEGER
  const newest = (condition: SQL | undefined) =>
    orm
      .select({ id: deliveries.id, bytes: deliveries.bytes, position: deliveries.position })
      .from(deliveries)
      .where(and(condition, isMail, lt(deliveries.position, cursor), gt(deliveries.position, after)))
      .orderBy(desc(deliveries.position))
      .limit(ONE_MORE_THAN_A_PAGE)
  const among = async (found: Promise<{ id: RandomId }[]>) =>
    newest(
      and(
        anyOf(
          deliveries.message,
          (await found).map(({ id }) => id),
        ),
        seenBy(person),
      ),
    )

  const lists = open
    ? [among(waitingItems(orm, person, cursor, after))]
    : [newest(receivedBy(person)), among(lastSent(orm, person, cursor, after))]
  const rows = [...new Map((await Promise.all(lists)).flat().map((row) => [row.position, row])).values()]
  const page = firstPage(rows.sort((a, b) => b.position - a.position)).map(({ id }) => id)
  return { mail: (await loadMail(orm, page)).reverse(), more: page.length < rows.length }
}

export async function countHistory(
  orm: Orm,
  person: PersonId,
  { after, before, since }: Params<"mail.tally">,
): Promise<number> {
  if (before - after <= 1) return 0
  const { position, storedAt } = deliveries
  const kept = and(
    isMail,
    gt(position, after),
    lt(position, before),
    sql`extract(epoch from ${storedAt}) * 1000 >= ${since}`,
  )
  const received = orm
    .select({ position })
    .from(deliveries)
    .where(and(receivedBy(person), kept))
  const sent = orm
    .select({ position })
    .from(messages)
    .innerJoin(deliveries, eq(deliveries.id, sql`${messages.id} || '.0'`))
    .where(and(eq(messages.sender, person), gt(messages.position, after), lt(messages.position, before), kept))
  const [row] = await orm.select({ count: count() }).from(received.union(sent).as("history"))
  return row?.count ?? 0
}

/** The progress of an ask, for the call that waits on it. Before the ask is stored, it has no item. */
export async function progressOf(
  orm: Orm,
  reader: Reader,
  id: RandomId,
  now: Date,
  isFollowing: (person: PersonId) => boolean,
): Promise<Result<"item.watch">> {
  const [item] = await orm
    .select()
    .from(items)
    .where(and(eq(items.id, id), eq(items.sender, reader.person)))
  if (!item) return { prospect: "attended", asked: false }
  const state = { state: item.state, taker: item.taker }
  if (item.lastAnswer && !["open", "expired"].includes(item.state))
    return { item: state, answer: await getMail(orm, reader, item.lastAnswer), prospect: "attended", asked: false }
  const [prospect, asked] = await Promise.all([prospectOf(orm, id, now, isFollowing), isAsked(orm, reader, id, now)])
  return { item: state, ...prospect, asked }
}

async function prospectOf(
  orm: Orm,
  id: RandomId,
  now: Date,
  isFollowing: (person: PersonId) => boolean,
): Promise<Pick<Result<"item.watch">, "prospect" | "waits" | "passedOn">> {
  const asked = await orm.select().from(deliveries).where(eq(deliveries.message, id))
  const ask = asked.find(({ holder }) => holder) ?? asked[0]
  if (!ask) return { prospect: "no_session" }
  const [roster, rules] = await Promise.all([rosterOf(orm, [ask.recipient], now), rulesOf(orm, [ask.recipient])])
  const live = roster.filter(({ leaseUntil }) => leaseUntil > now)
  const holder = live.find((session) => session.id === ask.holder)
  const passedOn = holder && isPassedOn(ask, holder)
  const untold = ask.status === "stored"
  const when = predictLanding(ask, holder, rules(ask.recipient), now)
  if (untold && when === "held") return { prospect: "held", passedOn }
  // The person can answer on their inbox page, whatever their sessions are doing.
  if (isFollowing(ask.recipient)) return { prospect: "attended", passedOn }
  const holders = live.filter((session) => asked.some((each) => each.holder === session.id))
  const able = holders.length > 0 ? holders : ask.anchor && ask.status !== "read" ? [] : live
  if (able.length === 0) return { prospect: "no_session" }
  // Only a stand-in takes mail at once in a session that is at a dialog.
  const atDialog = when !== "now" && able.every(({ state }) => state === "waiting")
  return { prospect: atDialog ? "at_dialog" : "attended", waits: untold && when === "when_idle", passedOn }
}

/**
 * Whether the waiting session has an ask or a reply that should interrupt its wait. An ask that is deferred until idle,
 * or that a stand-in handles, does not.
 */
async function isAsked(orm: Orm, { person, session }: Reader, waitingOn: RandomId, now: Date): Promise<boolean> {
  const isQuestion = session
    ? and(eq(deliveries.kind, "ask"), eq(items.state, "open"), eq(deliveries.holder, session))
    : undefined
  const isReply = and(eq(deliveries.kind, "message"), eq(deliveries.replyTo, waitingOn))
  const { id, kind, intent, sender, recipient, stranger } = deliveries
  const unread = await orm
    .select({ id, kind, intent, sender, recipient, stranger })
    .from(deliveries)
    .leftJoin(items, eq(items.id, deliveries.message))
    .where(and(eq(deliveries.recipient, person), isUnread, or(isQuestion, isReply)))
    .limit(ONE_MORE_THAN_A_PAGE)
  if (unread.length === 0) return false
  const asker = (await rosterOf(orm, [person], now)).find((each) => each.id === session)
  return unread.some(
    (mail) =>
      !asker ||
      mail.kind !== "ask" ||
      (!isForStandIn(mail, asker) && isDue(landingAt(mail, asker, DEFAULT_ATTENTION, now))),
  )
}

/** The items that still wait on this person, or for them. */
export function concerns(person: PersonId): SQL | undefined {
  const onMe = and(arrayContains(items.recipients, [person]), or(isNull(items.taker), eq(items.taker, person)))
  return and(sql`${items.state} in ('open', 'accepted')`, or(eq(items.sender, person), onMe))
}

function waitingItems(orm: Orm, person: PersonId, before: number, after: number): Promise<{ id: RandomId }[]> {
  return orm
    .select({ id: items.id })
    .from(items)
    .innerJoin(deliveries, and(eq(deliveries.message, items.id), seenBy(person)))
    .where(and(concerns(person), isMail, lt(deliveries.position, before), gt(deliveries.position, after)))
    .groupBy(items.id, deliveries.position)
    .orderBy(desc(deliveries.position))
    .limit(ONE_MORE_THAN_A_PAGE)
}

function lastSent(orm: Orm, sender: PersonId, before: number, after: number): Promise<{ id: RandomId }[]> {
  return orm
    .select({ id: messages.id })
    .from(messages)
    .where(
      and(
        eq(messages.sender, sender),
        ne(messages.kind, "invitation"),
        lt(messages.position, before),
        gt(messages.position, after),
      ),
    )
    .orderBy(desc(messages.position))
    .limit(ONE_MORE_THAN_A_PAGE)
}
