import { type Contact, entryHash, type Params, type PersonId } from "@crosstalk/protocol"
import { and, eq, isNull, sql } from "drizzle-orm"
import type { Database, Orm } from "../database/database.ts"
import { pairings } from "../database/schema.ts"

/** `tail` is what the client lacks of each log, and at least its last entry. */
const CONTACTS = `
  with me as (select $1::text::json #>> '{}' as id),
  visible as (
    select id as person, null::int as length, null as their_grant from me
    union all
    select peer, ended_at_length, presence_grant from pairings where person = (select id from me)
  ),
  sized as (
    select person, their_grant, coalesce(($2::text::jsonb ->> person)::int, 0) as have,
           coalesce(length, (select log_length from people where id = person)) as length
    from visible
  )
  select json_agg(json_build_object(
    'person', s.person, 'length', length, 'have', have, 'theirGrant', their_grant,
    'myGrantVersion', (select grant_version from pairings p where p.person = s.person and p.peer = (select id from me)),
    'tail', (select json_agg(entry order by position) from log_entries
             where log = s.person and position >= least(have, length - 1) and position < length)
  )) from sized s`

type Row = Omit<Contact, "head" | "entries"> & { have: number; tail: string[] }

export type ReadContacts = (person: PersonId, have: Record<PersonId, number>) => Promise<Contact[]>

/** A person's own log and those of their peers, past and present, from one snapshot. */
export function contactReader(database: Database): ReadContacts {
  const statement = database.prepare(CONTACTS)
  return async (person, known) => {
    const rows = (await statement(person, known)) as Row[]
    return rows.map(({ have, tail, ...contact }) => ({
      ...contact,
      head: entryHash(tail.at(-1) ?? ""),
      entries: have < contact.length ? tail : [],
    }))
  }
}

/** Gives the peers whose grant was stored. One for anybody else is ignored. */
export async function storeGrants(
  orm: Orm,
  owner: PersonId,
  { grants }: Params<"presence.grant">,
): Promise<PersonId[]> {
  const given = sql`json_to_recordset(${JSON.stringify(grants)}::text::json) as given(peer text, version text, "grant" text)`
  const stored = await orm
    .update(pairings)
    .set({ presenceGrant: sql`given."grant"`, grantVersion: sql`given.version` })
    .from(given)
    .where(and(sql`${pairings.person} = given.peer`, eq(pairings.peer, owner), isNull(pairings.endedAtLength)))
    .returning({ person: pairings.person })
  return stored.map(({ person }) => person)
}
