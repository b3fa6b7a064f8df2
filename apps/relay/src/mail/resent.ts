/** What follows when a sender hands back a message that a restored relay had lost. */

import {
  type Envelope,
  entryHash,
  type Hash,
  ITEM_KINDS,
  type Outcome,
  type PersonId,
  type RandomId,
  RELAY_MOVES,
  roomTipsOf,
} from "@crosstalk/protocol"
import { and, eq, isNotNull, lt, ne, type SQL, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { releaseItems } from "../database/items.ts"
import { items, messages, people, roomMembers, unsendings } from "../database/schema.ts"
import { returnUnread } from "../database/unread.ts"
import { entriesOf, underIdentityLock } from "../identity/logs.ts"
import { freezeViews } from "../identity/rooms.ts"
import { MOVE_ITEMS } from "./commit-statement.ts"

/**
 * An earlier answer that comes back, such as another's accept, can put a `done` out of turn. Finished work must not come
 * back open.
 */
const DONE_ANYWAY = (["open", "accepted"] as const).map((from) => ({ kind: "handoff", from, by: "anyone", to: "done" }))

/** A message that was unsent is not lost, even if a restore has taken its row. */
export async function lostAmong(orm: Orm, sender: PersonId, ids: RandomId[]): Promise<RandomId[]> {
  const rows = await orm
    .select({ id: messages.id })
    .from(messages)
    .where(and(anyOf(messages.id, ids), eq(messages.sender, sender)))
  const kept = new Set(rows.map(({ id }) => id))
  const missing = ids.filter((id) => !kept.has(id))
  const unsent = missing.length > 0 ? await unsentAmong(orm, sender, missing) : []
  return missing.filter((id) => !unsent.includes(id))
}

export async function unsentAmong(orm: Orm, sender: PersonId, ids: RandomId[]): Promise<RandomId[]> {
  const rows = await orm
    .select({ id: unsendings.message })
    .from(unsendings)
    .where(and(eq(unsendings.person, sender), eq(unsendings.sender, sender), anyOf(unsendings.message, ids)))
  return rows.map(({ id }) => id)
}

/** Applies what has happened since the message was first stored. It is safe to repeat. */
export async function settleResent(orm: Orm, sender: PersonId, envelope: Envelope): Promise<void> {
  const { id, kind, replyTo, room } = envelope
  const to = envelope.to.map(({ person }) => person)
  const barred = await orm
    .select({ id: people.id })
    .from(people)
    .where(and(anyOf(people.id, to), eq(people.barred, true)))
  for (const person of barred) await returnUnread(orm, person.id)
  await showSender(orm, sender, to)
  if (room) await showRoom(orm, room.id, roomTipsOf(envelope), to)
  const item = ITEM_KINDS.includes(kind) ? id : kind === "answer" ? replyTo : undefined
  if (item) await replayAnswers(orm, item)
}

/** For an item that may be one that 0.1.0 sent, and so comes back with no voucher. */
export async function applyEarlyAnswers(orm: Orm, item: RandomId): Promise<void> {
  if ((await orm.$count(messages, isAnswerTo(item))) > 0) await replayAnswers(orm, item)
}

/** Written out, so that the planner can match the partial index. */
function isAnswerTo(item: RandomId): SQL | undefined {
  return and(eq(messages.replyTo, item), sql`${messages.kind} = 'answer'`)
}

/**
 * Works an item's state out again from all its answers, in the order in which they were first stored. They can be
 * handed back in any order, and before the item itself. What was unsent counts as never sent.
 */
export function replayAnswers(orm: Orm, item: RandomId): Promise<void> {
  const recipientsOf = (message: RandomId) =>
    sql`array(select recipient from deliveries where message = ${message} and status <> 'unsent')`
  return orm.transaction(async (tx) => {
    const [reopened] = await tx
      .update(items)
      .set({ state: "open", taker: null, lastAnswer: null, recipients: recipientsOf(item) })
      .where(and(eq(items.id, item), ne(items.state, "expired")))
      .returning({ recipients: items.recipients })
    if (!reopened) return
    if (reopened.recipients.length === 0)
      return void (await tx.update(items).set({ state: "withdrawn" }).where(eq(items.id, item)))
    const answers = await tx
      .select({ id: messages.id, sender: messages.sender, outcome: messages.outcome })
      .from(messages)
      .where(
        and(isAnswerTo(item), sql`exists (select from deliveries where message = messages.id and status <> 'unsent')`),
      )
      .orderBy(messages.storedAt, messages.position)
    const moveBy = ({ id, sender, outcome }: (typeof answers)[number]): Promise<unknown> => {
      const finishes = outcome === "done" && reopened.recipients.includes(sender)
      const moves = finishes ? DONE_ANYWAY : (RELAY_MOVES[outcome as Outcome] ?? [])
      return tx.execute(sql`
        with checked as (
          select ${id}::text as id, ${item}::text as reply_to, ${sender}::text as sender, null::text as refusal,
            ${recipientsOf(id)} as recipients, ${JSON.stringify(moves)}::text::json as moves
        ) ${sql.raw(MOVE_ITEMS)}`)
    }
    for (const answer of answers) await moveBy(answer)
    // If the first to accept has gone, a later accept holds.
    if (await releaseItems(tx, eq(items.id, item))) for (const answer of answers) await moveBy(answer)
  })
}

/** A recipient who has since parted from the sender sees less of the sender's log than the message may name. */
async function showSender(orm: Orm, sender: PersonId, recipients: PersonId[]): Promise<void> {
  await orm.execute(sql`
    insert into pairings (person, peer, ended_at_length)
    select id, ${sender}, (select log_length from people where id = ${sender}) from people
    where ${anyOf(people.id, recipients)} and id <> ${sender}
      and not exists (select from peers where person = people.id and peer = ${sender})
    on conflict (person, peer) do update set ended_at_length = excluded.ended_at_length
    where pairings.ended_at_length < excluded.ended_at_length`)
}

/** The same for a room that a recipient has left. The post may be from a branch that was stored after they went. */
async function showRoom(orm: Orm, id: Hash, tips: Hash[], recipients: PersonId[]): Promise<void> {
  const gone = and(
    eq(roomMembers.room, id),
    anyOf(roomMembers.person, recipients),
    isNotNull(roomMembers.endedAtLength),
  )
  if ((await orm.$count(roomMembers, gone)) === 0) return
  await underIdentityLock(orm, async (tx) => {
    const named = (await entriesOf(tx, id)).findLastIndex((entry) => tips.includes(entryHash(entry))) + 1
    await tx
      .update(roomMembers)
      .set({ endedAtLength: named, seenLengths: null })
      .where(and(gone, lt(roomMembers.endedAtLength, named)))
    await freezeViews(tx, id)
  })
}
