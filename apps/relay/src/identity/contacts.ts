import { entryHash, type LogTail, type Params, type PersonId, type Result } from "@crosstalk/protocol"
import { and, eq, sql } from "drizzle-orm"
import { alias } from "drizzle-orm/pg-core"
import { type Database, type Orm, prepared } from "../database/database.ts"
import { peers, presenceGrants, roomMembers } from "../database/schema.ts"

/** A log is visible as it stood when the tie to it ended. `tail` is what the client lacks, and at least the last entry. */
const CONTACTS = `
  with me as (select $1::text as id),
  my_rooms as (
    select room, coalesce(ended_at_length, (select log_length from rooms where id = room)) as length
    from room_members where person = (select id from me)
  ),
  ties as (
    select id as person, null::int as length from me
    union all
    select peer, ended_at_length from pairings where person = (select id from me)
    union all
    select m.person, null from my_rooms r,
      lateral (select person from room_members where room = r.room and first_at_length <= r.length) m
  ),
  visible as (
    select person as id, false as is_room,
      case when bool_or(length is null) then (select log_length from people where id = person) else max(length) end as length
    from ties group by person
    union all
    select room, true, length from my_rooms
  ),
  -- As a subquery it is parsed once, and not for every row.
  sized as (select *, coalesce(((select $2::text::jsonb) ->> id)::int, 0) as have from visible)
  select json_build_object(
    'logs', json_agg(json_build_object(
      'id', id, 'isRoom', is_room, 'length', length, 'have', have,
      'barred', (select barred from people where id = s.id),
      'theirGrant', (select sealed from presence_grants where reader = (select id from me) and owner = s.id),
      'myGrantVersion', (select version from presence_grants where reader = s.id and owner = (select id from me)),
      'tail', (select json_agg(entry order by position) from log_entries
               where log = s.id and position >= least(have, length - 1) and position < length))),
    'attention', (select signed from attention where person = (select id from me))
  ) from sized s`

type Row = Omit<LogTail, "head" | "entries"> & { isRoom: boolean; have: number; tail: string[] }

export type ReadContacts = (
  person: PersonId,
  have: Params<"contacts">["have"],
  now: Date,
) => Promise<Result<"contacts">>

/** All that a client must verify for itself, from one snapshot: its own log, its rooms', and those of everyone in either. */
export function contactReader(database: Database): ReadContacts {
  const statement = database.prepare(CONTACTS)
  return async (person, known, now) => {
    const { logs, attention } = (await statement(person, JSON.stringify(known))) as {
      logs: Row[]
      attention: string | null
    }
    const tails = (ofRooms: boolean): LogTail[] =>
      logs
        .filter(({ isRoom }) => isRoom === ofRooms)
        .map(({ isRoom, have, tail, ...log }) => ({
          ...log,
          head: entryHash(tail.at(-1) ?? ""),
          entries: have < log.length ? tail : [],
        }))
    return { people: tails(false), rooms: tails(true), attention, now: now.getTime() }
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

/** Gives the peers whose grant was stored. One for anybody else is ignored. */
export async function storeGrants(
  orm: Orm,
  owner: PersonId,
  { grants }: Params<"presence.grant">,
): Promise<PersonId[]> {
  const allowed = new Set(await peersOf(orm, owner))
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
