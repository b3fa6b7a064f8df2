import { type Params, type PersonId, Refused, type Result } from "@crosstalk/protocol"
import { and, arrayContains, eq, isNull, or, type SQL, sql } from "drizzle-orm"
import { alias } from "drizzle-orm/pg-core"
import type { Orm } from "../database/database.ts"
import { devices, items, links, pairings, people, roomMembers } from "../database/schema.ts"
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
    .orderBy(people.joinedAt)
  return { people: rows.map((row) => ({ ...row, joinedAt: row.joinedAt.getTime(), lastSeen: row.lastSeen.getTime() })) }
}

export async function promote(orm: Orm, handle: string): Promise<void> {
  const promoted = await orm.update(people).set({ admin: true }).where(current(handle)).returning({ id: people.id })
  if (promoted.length === 0) throw new Refused({ code: "unknown_person" })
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
    const [holder] = replace
      ? await tx
          .select()
          .from(people)
          .where(and(eq(people.handle, replace), eq(people.holdsHandle, true)))
      : []
    if (replace && !holder) throw new Refused({ code: "unknown_person" })
    const barred = holder && !holder.barred ? await barWithin(tx, admin, holder.handle) : undefined
    if (holder) await tx.update(links).set({ revoked: true }).where(eq(links.replaces, holder.id))
    const expiresAt = expiryAfter(days, now)
    await tx.insert(links).values({ key, usesLeft: 1, madeBy: admin, replaces: holder?.id, expiresAt })
    return { expiresAt, barred }
  })
}

export function bar(orm: Orm, admin: PersonId, handle: string): Promise<Barred> {
  return underIdentityLock(orm, (tx) => barWithin(tx, admin, handle))
}

/**
 * The relay's part of a removal. The relay cannot sign log entries, so peers and room admins update their logs when
 * they next connect.
 */
async function barWithin(tx: Orm, admin: PersonId, handle: string): Promise<Barred> {
  await requireAdmin(tx, admin)
  const [row] = await tx.select().from(people).where(current(handle))
  if (!row) throw new Refused({ code: "unknown_person" })
  if (row.id === admin) throw new Refused({ code: "own_removal" })
  const person = row.id
  const audience = await audienceOf(tx, person)

  await tx.update(people).set({ barred: true, admin: false }).where(eq(people.id, person))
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

  const waiting = sql`${items.state} in ('open', 'accepted')`
  await tx
    .update(items)
    .set({ state: "withdrawn" })
    .where(and(waiting, eq(items.sender, person)))
  const others = sql`array_remove(${items.recipients}, ${person})`
  await tx
    .update(items)
    .set({
      recipients: others,
      taker: null,
      lastAnswer: null,
      state: sql`case when cardinality(${others}) > 0 then 'open' else 'returned' end`,
    })
    .where(and(waiting, arrayContains(items.recipients, [person]), or(isNull(items.taker), eq(items.taker, person))))
  return { person, audience }
}

function current(handle: string): SQL | undefined {
  return and(eq(people.handle, handle), eq(people.barred, false))
}
