import { type Params, type PersonId, Refused, type Result } from "@crosstalk/protocol"
import { and, desc, eq, isNull, or, sql } from "drizzle-orm"
import { alias } from "drizzle-orm/pg-core"
import type { Orm } from "../database/database.ts"
import { itemsOf, releaseItems } from "../database/items.ts"
import { devices, links, pairings, people, roomMembers } from "../database/schema.ts"
import { returnUnread } from "../database/unread.ts"
import { audienceOf } from "../identity/contacts.ts"
import { expiryAfter } from "../identity/links.ts"
import { underIdentityLock } from "../identity/logs.ts"

export interface Barred {
  person: PersonId
  /** Everyone to notify of the removal. */
  audience: PersonId[]
}

export async function requireAdmin(orm: Orm, person: PersonId): Promise<void> {
  const [row] = await orm.select().from(people).where(eq(people.id, person))
  if (!row?.admin || row.barred) throw new Refused({ code: "not_admin" })
}

export async function listPeople(orm: Orm): Promise<Result<"admin.people">> {
  const inviter = alias(people, "inviter")
  const latest = orm
    .select()
    .from(devices)
    .where(eq(devices.person, people.id))
    .orderBy(sql`${devices.seenAt} desc`)
    .limit(1)
    .as("latest")
  const lastSession = sql<string | null>`(select max(seen_at) from sessions where person = ${people.id})`
  const rows = await orm
    .select({
      ...{
        handle: people.handle,
        admin: people.admin,
        removed: people.barred,
        inviter: inviter.handle,
        client: latest.client,
      },
      joinedAt: people.joinedAt,
      lastSeen: sql`greatest(${latest.seenAt}, ${lastSession})`.mapWith(devices.seenAt),
    })
    .from(people)
    .leftJoin(links, eq(links.key, people.link))
    .leftJoin(inviter, eq(inviter.id, links.inviter))
    .innerJoinLateral(latest, sql`true`)
    .where(isNull(people.bot))
    .orderBy(people.joinedAt)
  return { people: rows.map((row) => ({ ...row, joinedAt: row.joinedAt.getTime(), lastSeen: row.lastSeen.getTime() })) }
}

export async function promote(orm: Orm, handle: string): Promise<PersonId> {
  const { id, barred } = await personCalled(orm, handle)
  if (barred) throw new Refused({ code: "unknown_person" })
  await makeAdmin(orm, id)
  return id
}

export async function makeAdmin(orm: Orm, person: PersonId): Promise<void> {
  await orm
    .update(people)
    .set({ admin: true })
    .where(and(eq(people.id, person), eq(people.barred, false)))
}

/**
 * Makes a link that admits a person without pairing them. With `replace`, the old identity is barred now, and only this
 * link can take its handle.
 */
export function adminLink(
  orm: Orm,
  admin: PersonId,
  { key, days, replace }: Params<"admin.invite">,
  now: Date,
): Promise<{ expiresAt: Date; barred?: Barred }> {
  return underIdentityLock(orm, async (tx) => {
    const holder = replace ? await personCalled(tx, replace) : undefined
    const barred = holder && !holder.barred ? await barWithin(tx, admin, holder.handle, now) : undefined
    if (holder) await tx.update(links).set({ revoked: true }).where(eq(links.replaces, holder.id))
    const expiresAt = expiryAfter(days, now)
    await tx.insert(links).values({ key, usesLeft: 1, madeBy: admin, replaces: holder?.id, expiresAt })
    return { expiresAt, barred }
  })
}

export function bar(orm: Orm, admin: PersonId, handle: string, now: Date): Promise<Barred> {
  return underIdentityLock(orm, (tx) => barWithin(tx, admin, handle, now))
}

async function barWithin(tx: Orm, admin: PersonId, handle: string, now: Date): Promise<Barred> {
  await requireAdmin(tx, admin)
  const { id, barred } = await personCalled(tx, handle)
  if (barred) throw new Refused({ code: "unknown_person" })
  if (id === admin) throw new Refused({ code: "own_removal" })
  return barPerson(tx, id, now)
}

/**
 * The relay's part of a removal, under the identity lock. The relay cannot sign log entries, so peers and room admins
 * update their logs when they next connect.
 */
export async function barPerson(tx: Orm, person: PersonId, now: Date): Promise<Barred> {
  const audience = await audienceOf(tx, person)
  // A restored relay may not know them yet, and must not let them back in when their log comes.
  const unknown = { id: person, handle: "", holdsHandle: false, mailKey: "", logLength: 0, link: "", joinedAt: now }
  await tx
    .insert(people)
    .values({ ...unknown, barred: true, admin: false })
    .onConflictDoUpdate({ target: people.id, set: { barred: true, admin: false } })
  await tx.update(devices).set({ removed: true }).where(eq(devices.person, person))
  await tx
    .update(links)
    .set({ revoked: true })
    .where(or(eq(links.inviter, person), eq(links.madeBy, person)))
  await tx.update(roomMembers).set({ accepted: false }).where(eq(roomMembers.person, person))
  await tx
    .update(pairings)
    .set({ endedAtLength: sql`(select log_length from people where id = ${pairings.peer})` })
    .where(and(or(eq(pairings.person, person), eq(pairings.peer, person)), isNull(pairings.endedAtLength)))
  await returnUnread(tx, person)
  await releaseItems(tx, itemsOf([person]))
  return { person, audience }
}

/** Several people can have had one handle. This is the one who is still here, or else the last who held it. */
async function personCalled(orm: Orm, handle: string): Promise<typeof people.$inferSelect> {
  const [row] = await orm
    .select()
    .from(people)
    .where(and(eq(people.handle, handle), isNull(people.bot)))
    .orderBy(people.barred, desc(people.holdsHandle))
    .limit(1)
  if (!row) throw new Refused({ code: "unknown_person" })
  return row
}
