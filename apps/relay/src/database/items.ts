import type { PersonId } from "@crosstalk/protocol"
import { type SQL, sql } from "drizzle-orm"
import { anyOf, type Orm, rowsOf } from "./database.ts"
import { items } from "./schema.ts"

export function itemsOf(people: PersonId[]): SQL {
  return sql`(${anyOf(items.sender, people)} or ${items.recipients} && string_to_array(${people.join()}, ','))`
}

const hasDevice = (person: SQL): SQL => sql`exists (select from devices where person = ${person} and not removed)`
const isMember = (person: SQL): SQL =>
  sql`exists (select from room_members where room = messages.room and person = ${person} and accepted)`

/** The sender has gone from the relay, or from the team room that made the two peers. After an unpair, nobody has left. */
const SENDER_HAS_LEFT = sql`(
  not ${hasDevice(sql`items.sender`)}
  or not exists (select from pairings where person = items.sender and peer = recipient) and exists (
    select from room_members stays
    join rooms on rooms.id = stays.room and rooms.team
    join room_members gone on gone.room = stays.room and gone.person = items.sender and not gone.accepted
    where stays.person = recipient and stays.accepted))`

/**
 * Takes off these asks and handoffs each recipient who can no longer write to the sender, since neither could then close
 * it. A leaver's handoff is the exception: it stays with those who stay.
 * What they had accepted is open to the others again. With nobody left, it is returned. Gives
 * whether anything changed.
 */
export async function releaseItems(orm: Orm, which: SQL): Promise<boolean> {
  const released = await orm.execute(sql`
    with reach as (
      select items.id, (select barred from people where id = items.sender) as sender_barred, array(
        select recipient from unnest(items.recipients) recipient
        where case when messages.room is null
          then ${hasDevice(sql`recipient`)} and (
            recipient = items.sender or exists (select from peers where person = items.sender and peer = recipient)
            or items.kind = 'handoff' and ${SENDER_HAS_LEFT})
          else ${isMember(sql`recipient`)} and (items.kind = 'handoff' or ${isMember(sql`items.sender`)})
        end
      ) as recipients
      from items join messages on messages.id = items.id
      where items.state in ('open', 'accepted') and ${which}
      for update of items
    )
    update items t
    set recipients = r.recipients,
      taker = case when t.taker = any(r.recipients) then t.taker end,
      moved_by = case when t.taker = any(r.recipients) then t.moved_by end,
      state = case
        when cardinality(r.recipients) = 0 then case when r.sender_barred then 'withdrawn' else 'returned' end
        when t.taker = any(r.recipients) then t.state
        else 'open'
      end
    from reach r where t.id = r.id and t.recipients <> r.recipients
    returning t.id`)
  return rowsOf(released).length > 0
}
