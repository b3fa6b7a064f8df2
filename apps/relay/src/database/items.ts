import type { PersonId } from "@crosstalk/protocol"
import { type SQL, sql } from "drizzle-orm"
import { anyOf, type Orm, rowsOf } from "./database.ts"
import { items } from "./schema.ts"

export function itemsOf(people: PersonId[]): SQL {
  return sql`(${anyOf(items.sender, people)} or ${items.recipients} && string_to_array(${people.join()}, ','))`
}

/**
 * Takes off these asks and handoffs each recipient who can no longer write to the sender, since neither could then close
 * it. What they had accepted is open to the others again. With nobody left, it is returned. Gives
 * whether anything changed.
 */
export async function releaseItems(orm: Orm, which: SQL): Promise<boolean> {
  const released = await orm.execute(sql`
    with reach as (
      select items.id, (select barred from people where id = items.sender) as sender_barred, array(
        select recipient from unnest(items.recipients) recipient
        where case when messages.room is null
          then recipient = items.sender or exists (select from peers where person = items.sender and peer = recipient)
          else (select accepted from room_members where room = messages.room and person = items.sender)
            and (select accepted from room_members where room = messages.room and person = recipient)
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
        when r.sender_barred then 'withdrawn'
        when cardinality(r.recipients) = 0 then 'returned'
        when t.taker = any(r.recipients) then t.state
        else 'open'
      end
    from reach r where t.id = r.id and (r.sender_barred or t.recipients <> r.recipients)
    returning t.id`)
  return rowsOf(released).length > 0
}
