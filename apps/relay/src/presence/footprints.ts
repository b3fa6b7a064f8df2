import {
  type BlindName,
  FOOTPRINT_KEPT_MS,
  MAX_FOOTPRINTS_LISTED,
  MAX_FOOTPRINTS_PER_PERSON,
  type Params,
  type PersonId,
  type RandomId,
  randomId,
  type StoredFootprint,
} from "@crosstalk/protocol"
import { and, desc, eq, gt, lte, notInArray, type SQL, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { attention, footprints } from "../database/schema.ts"

const { person, checkout, version, storedAt } = footprints

/** Past a person's limit, their oldest goes. One of a hidden repository is not kept: its session is a moment behind. */
export async function storeFootprint(
  orm: Orm,
  owner: PersonId,
  put: Params<"footprint.put">,
  now: Date,
): Promise<void> {
  const row = { ...put, person: owner, version: randomId(), storedAt: now }
  await orm
    .insert(footprints)
    .values(row)
    .onConflictDoUpdate({ target: [person, checkout], set: row })
  const newest = orm
    .select({ checkout })
    .from(footprints)
    .where(eq(person, owner))
    .orderBy(desc(storedAt))
    .limit(MAX_FOOTPRINTS_PER_PERSON)
  await orm.delete(footprints).where(and(eq(person, owner), notInArray(checkout, newest)))
  await dropHiddenFootprints(orm, owner)
}

/** Returns whether there was one. */
export function dropFootprint(orm: Orm, owner: PersonId, name: BlindName): Promise<boolean> {
  return drop(orm, and(eq(person, owner), eq(checkout, name)))
}

/** Goes by the stored rules, so that it also reaches the footprints of closed sessions and other machines. */
export function dropHiddenFootprints(orm: Orm, owner: PersonId): Promise<boolean> {
  const hidden = sql`select json_array_elements_text(${attention.rules}::json -> 'hidden')
    from ${attention} where ${eq(attention.person, owner)}`
  return drop(orm, and(eq(person, owner), sql`${footprints.repos} && array(${hidden})`))
}

export function forgetOldFootprints(orm: Orm, now: Date): Promise<boolean> {
  return drop(orm, lte(storedAt, oldestKept(now)))
}

/** Newest first, and without their content. */
export async function listFootprints(
  orm: Orm,
  people: PersonId[],
  repos: BlindName[],
  now: Date,
): Promise<(StoredFootprint & { bytes: number })[]> {
  const ofRepository = sql`${footprints.repos} && string_to_array(${repos.join()}, ',')`
  const rows = await orm
    .select({ person, checkout, version, storedAt, bytes: sql<number>`octet_length(${footprints.sealed})` })
    .from(footprints)
    .where(and(anyOf(person, people), ofRepository, gt(storedAt, oldestKept(now))))
    .orderBy(desc(storedAt))
    .limit(MAX_FOOTPRINTS_LISTED)
  return rows.map((row) => ({ ...row, storedAt: row.storedAt.getTime() }))
}

/** By version. One that has just been replaced is missing. */
export async function contentsOf(orm: Orm, listed: StoredFootprint[]): Promise<Map<RandomId, string>> {
  if (listed.length === 0) return new Map()
  const column = (name: "person" | "version"): string[] => listed.map((row) => row[name])
  const rows = await orm
    .select({ version, sealed: footprints.sealed })
    .from(footprints)
    .where(and(anyOf(person, column("person")), anyOf(version, column("version"))))
  return new Map(rows.map((row) => [row.version, row.sealed]))
}

async function drop(orm: Orm, which: SQL | undefined): Promise<boolean> {
  return (await orm.delete(footprints).where(which).returning({ checkout })).length > 0
}

function oldestKept(now: Date): Date {
  return new Date(now.getTime() - FOOTPRINT_KEPT_MS)
}
