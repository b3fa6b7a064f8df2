import {
  entryHash,
  GRANT_TAG_CHARS,
  type Hash,
  type LogTail,
  MAX_KEPT_UNSENDINGS,
  type Params,
  type PersonId,
  type RandomId,
  type Result,
  SENT_KEPT_MS,
} from "@crosstalk/protocol"
import { and, eq, isNotNull, isNull, sql } from "drizzle-orm"
import { alias } from "drizzle-orm/pg-core"
import { type Database, type Orm, prepared } from "../database/database.ts"
import { peers, people, presenceGrants, roomMembers } from "../database/schema.ts"
import type { Vouchers } from "./vouchers.ts"

/** In one reply. A person's rooms can hold more than fits in memory. */
const ENTRIES_PER_PAGE = 400

/**
 * After a pairing or membership ends, the log is visible only up to its length at that time. `tail` is the entries that
 * the client lacks, as far as the page goes.
 */
const CONTACTS = `
  with me as (select $1::text as id),
  my_rooms as (
    select room, seen_lengths, coalesce(ended_at_length, (select log_length from rooms where id = room)) as length
    from room_members where person = (select id from me)
  ),
  ties as (
    select id as person, null::int as length from me
    union all
    select peer, ended_at_length from pairings where person = (select id from me)
    union all
    select m.person, m.shown_length from my_rooms r,
      lateral (select person, shown_length from room_members where room = r.room and first_at_length <= r.length) m
    where r.seen_lengths is null
    union all
    select key, value::int from my_rooms, json_each_text(seen_lengths)
  ),
  visible as (
    select person as id, false as is_room, barred,
      case when open then log_length else length end as length
    from (select person, bool_or(length is null) as open, max(length) as length from ties group by person) t,
      lateral (select barred, log_length from people where id = person limit 1) p
    union all
    select room, true, null, length from my_rooms
  ),
  -- As a subquery, a parameter is parsed once, and not for every row.
  sized as materialized (
    select *, coalesce(((select $2::text::jsonb) ->> id)::int, 0) as have, (select $3::text::jsonb) ->> id as tag
    from visible
  ),
  paged as (
    select *, length - greatest(0, sum(greatest(0, length - have)) over (order by id) - ${ENTRIES_PER_PAGE})::int as page_end
    from sized
  ),
  logs as (
    select id, is_room as "isRoom", barred, nullif(have < length and page_end < length, false) as more,
      case when held then null else sealed end as "theirGrant", held as "grantHeld",
      (select version from presence_grants where reader = s.id and owner = (select id from me)) as "myGrantVersion",
      last.tips, case when last.tips is null then last.entry end as "lastEntry",
      array(select entry from log_entries
            where log = s.id and position >= have and position < page_end order by position) as tail
    from paged s
    left join lateral (select tips, entry from log_entries where log = s.id and position = length - 1 limit 1) last on true
    left join lateral (
      select sealed, right(sealed, ${GRANT_TAG_CHARS}) = tag as held
      from presence_grants where reader = (select id from me) and owner = s.id limit 1
    ) theirs on true
  )
  select json_build_object(
    'logs', json_agg(logs), 'epoch', (select epoch from relay),
    'unsent', (select json_agg(latest order by at) from (
      select message as id, sender, (extract(epoch from at) * 1000)::bigint as at from unsendings
      where person = (select id from me) and at > $4::text::timestamptz order by at desc limit ${MAX_KEPT_UNSENDINGS}) latest),
    'attention', (select signed from attention where person = (select id from me))
  ) from logs`

interface Row extends Pick<LogTail, "id" | "theirGrant" | "grantHeld" | "myGrantVersion" | "more"> {
  isRoom: boolean
  barred: boolean | null
  lastEntry: string | null
  tips: Hash[] | null
  tail: string[]
}

export type ReadContacts = (person: PersonId, held: Params<"contacts">, now: Date) => Promise<Result<"contacts">>

/** All that a client must verify for itself, from one snapshot: its own log, its rooms', and those of everyone in either. */
export function contactReader(database: Database, vouchers: Vouchers): ReadContacts {
  const statement = database.prepare(CONTACTS)
  return async (person, { have, grantTags = {} }, now) => {
    const since = new Date(now.getTime() - SENT_KEPT_MS).toISOString()
    const answer = await statement(person, JSON.stringify(have), JSON.stringify(grantTags), since)
    const { logs, unsent, attention, epoch } = answer as {
      unsent: { id: RandomId; sender: PersonId; at: number }[] | null
      logs: Row[]
      attention: string | null
      epoch: RandomId
    }
    const tails = (ofRooms: boolean): LogTail[] =>
      logs
        .filter(({ isRoom }) => isRoom === ofRooms)
        .map(({ isRoom, barred, lastEntry, tips, tail, ...log }) => ({
          ...log,
          ...vouchers.forLog(log.id, tail),
          tips: tips ?? [entryHash(lastEntry ?? "")],
          barred: barred ? vouchers.forRuling("removed", log.id).voucher : undefined,
        }))
    const unsendings = unsent?.map(({ id, sender, at }) => vouchers.forUnsending(id, sender, at))
    return { people: tails(false), rooms: tails(true), attention, unsendings, epoch, now: now.getTime() }
  }
}

const peersOfPerson = prepared((orm) =>
  orm
    .selectDistinct({ peer: peers.peer })
    .from(peers)
    .where(eq(peers.person, sql.placeholder("person"))),
)

export async function peersOf(orm: Orm, person: PersonId): Promise<PersonId[]> {
  const rows = await peersOfPerson(orm).execute({ person })
  return rows.map(({ peer }) => peer)
}

/** Everyone who can see this person's log grow. */
export async function audienceOf(orm: Orm, person: PersonId): Promise<PersonId[]> {
  const mine = alias(roomMembers, "mine")
  const fellows = await orm
    .selectDistinct({ person: roomMembers.person })
    .from(mine)
    .innerJoin(roomMembers, and(eq(roomMembers.room, mine.room), eq(roomMembers.accepted, true)))
    .where(and(eq(mine.person, person), eq(mine.accepted, true)))
  return [person, ...(await peersOf(orm, person)), ...fellows.map((fellow) => fellow.person)]
}

async function botsNear(orm: Orm, person: PersonId): Promise<PersonId[]> {
  const mine = alias(roomMembers, "mine")
  const rows = await orm
    .select({ id: people.id })
    .from(mine)
    .innerJoin(roomMembers, and(eq(roomMembers.room, mine.room), isNull(roomMembers.endedAtLength)))
    .innerJoin(people, and(eq(people.id, roomMembers.person), isNotNull(people.bot)))
    .where(and(eq(mine.person, person), eq(mine.accepted, true)))
  return rows.map(({ id }) => id)
}

/** Returns the peers whose grant was stored. A grant for anyone else but a bot of the owner's rooms is ignored. */
export async function storeGrants(
  orm: Orm,
  owner: PersonId,
  { grants }: Params<"presence.grant">,
): Promise<PersonId[]> {
  const allowed = new Set([...(await peersOf(orm, owner)), ...(await botsNear(orm, owner))])
  const rows = grants
    .filter(({ peer }) => allowed.delete(peer))
    .map(({ peer, version, grant }) => ({ reader: peer, owner, version, sealed: grant }))
    // Each of a person's devices grants at the same moment, and rows locked in different orders would deadlock.
    .sort((one, other) => one.reader.localeCompare(other.reader))
  if (rows.length === 0) return []
  await orm
    .insert(presenceGrants)
    .values(rows)
    .onConflictDoUpdate({
      target: [presenceGrants.reader, presenceGrants.owner],
      set: { version: sql`excluded.version`, sealed: sql`excluded.sealed` },
    })
  return rows.map(({ reader }) => reader)
}
