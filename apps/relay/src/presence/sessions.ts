import {
  groupBy,
  MAX_RECONNECT_DELAY_MS,
  type PersonId,
  type RandomId,
  Refused,
  type RoutableSession,
  SECOND_MS,
  SESSION_ADDRESS_KEPT_MS,
  type SealedPresence,
  type SessionReport,
} from "@crosstalk/protocol"
import { and, between, desc, eq, gt, lt, lte, max, ne, not, or, sql } from "drizzle-orm"
import { anyOf, type Orm, prepared } from "../database/database.ts"
import { devices, sessions } from "../database/schema.ts"
import type { Identity } from "../identity/login.ts"

/** Long enough for every session of a machine that woke, or of a relay that restarted, to dial again. */
export const RETURN_GRACE_MS = MAX_RECONNECT_DELAY_MS + 2 * SECOND_MS

export type RosterSession = RoutableSession & { person: PersonId; leaseUntil: Date; overBudget: string[] }

export interface Lease {
  connection: RandomId
  now: Date
  durationMs: number
}

/** Takes or renews the lease on a name. Leases are in the database so that every replica routes alike. */
export async function reportSession(orm: Orm, who: Identity, report: SessionReport, lease: Lease): Promise<void> {
  const { promptedMsAgo, repo = null, branch = null, ...reported } = report
  const { connection, now } = lease
  const row = {
    ...who,
    ...reported,
    repo,
    branch,
    connection,
    promptedAt: promptedMsAgo === undefined ? null : new Date(Math.max(0, now.getTime() - promptedMsAgo)),
    seenAt: now,
    leaseUntil: new Date(now.getTime() + lease.durationMs),
    awaitedUntil: null,
  }
  const claimed = await orm
    .insert(sessions)
    .values(row)
    .onConflictDoUpdate({
      target: [sessions.person, sessions.name],
      set: row,
      setWhere: or(eq(sessions.id, report.id), lte(sessions.leaseUntil, now)),
    })
    .returning({ id: sessions.id })
  if (claimed.length === 0) throw new Refused({ code: "session_name_taken" })
}

/**
 * When a session comes back, those that dropped with it are probably on their way. Mail waits
 * briefly for them, or the first one back would be woken for everything. Says whether any are awaited.
 */
export async function awaitSiblings(orm: Orm, who: Identity, returning: RandomId, lease: Lease): Promise<boolean> {
  const own = and(eq(sessions.person, who.person), eq(sessions.device, who.device))
  const [before] = await orm
    .select()
    .from(sessions)
    .where(and(own, eq(sessions.id, returning)))
  if (!before || before.awaitedUntil) return false
  const dropped = before.seenAt.getTime()
  const awaited = await orm
    .update(sessions)
    .set({ awaitedUntil: new Date(lease.now.getTime() + RETURN_GRACE_MS) })
    .where(
      and(
        own,
        ne(sessions.id, returning),
        ne(sessions.connection, ENDED),
        between(sessions.seenAt, new Date(dropped - lease.durationMs), new Date(dropped + lease.durationMs)),
        lte(sessions.leaseUntil, lease.now),
      ),
    )
    .returning({ id: sessions.id })
  return awaited.length > 0
}

/** Stands in for the connection of a session that said goodbye, and so is not expected back. */
const ENDED = ""

export async function endLease(orm: Orm, connection: RandomId, saidGoodbye: boolean, now: Date): Promise<void> {
  await orm
    .update(sessions)
    .set({ leaseUntil: now, seenAt: now, connection: saidGoodbye ? ENDED : connection })
    .where(eq(sessions.connection, connection))
}

/** For a relay that has the database to itself: no lease from before its start can be alive. */
export async function endEveryLease(orm: Orm, now: Date): Promise<void> {
  await orm.update(sessions).set({ leaseUntil: now }).where(gt(sessions.leaseUntil, now))
}

export async function renewLeases(orm: Orm, connections: RandomId[], now: Date, durationMs: number): Promise<void> {
  await orm
    .update(sessions)
    .set({ seenAt: now, leaseUntil: new Date(now.getTime() + durationMs) })
    .where(anyOf(sessions.connection, connections))
}

export async function forgetOldSessions(orm: Orm, now: Date): Promise<void> {
  await orm.delete(sessions).where(lt(sessions.seenAt, new Date(now.getTime() - SESSION_ADDRESS_KEPT_MS)))
}

const roster = prepared((orm) => {
  const { person, id, name, state, wakeable, headless, hidden, overBudget, promptedAt, repo, branch, leaseUntil } =
    sessions
  const now = sql.placeholder("now")
  return orm
    .select({ person, id, name, state, wakeable, headless, hidden, overBudget, promptedAt, repo, branch, leaseUntil })
    .from(sessions)
    .where(and(anyOf(person, sql.placeholder("people")), or(gt(leaseUntil, now), gt(sessions.awaitedUntil, now))))
    .orderBy(id)
})

/** The sessions that mail can be routed to. */
export function rosterOf(orm: Orm, people: PersonId[], now: Date): Promise<RosterSession[]> {
  return roster(orm).execute({ people: people.join(), now: now.toISOString() })
}

const lastLogins = prepared((orm) =>
  orm
    .select({ person: devices.person, at: max(devices.seenAt) })
    .from(devices)
    .where(anyOf(devices.person, sql.placeholder("people")))
    .groupBy(devices.person),
)

const recentSessions = prepared((orm) => {
  const { person, id, state, card, seenAt, leaseUntil } = sessions
  const visible = or(not(sessions.hidden), eq(person, sql.placeholder("viewer")))
  return orm
    .select({ person, id, state, card, seenAt, leaseUntil })
    .from(sessions)
    .where(and(anyOf(person, sql.placeholder("people")), gt(seenAt, sql.placeholder("since")), visible))
    .orderBy(desc(seenAt))
})

/** Hidden sessions are shown only to their own person. */
export async function presenceOf(orm: Orm, viewer: PersonId, people: PersonId[], now: Date): Promise<SealedPresence[]> {
  const since = new Date(now.getTime() - SESSION_ADDRESS_KEPT_MS).toISOString()
  const values = { viewer, since, people: people.join() }
  const [logins, recent] = await Promise.all([lastLogins(orm).execute(values), recentSessions(orm).execute(values)])
  const byPerson = groupBy(recent, ({ person }) => person)
  return logins.map(({ person, at }) => {
    const own = byPerson.get(person) ?? []
    return {
      person,
      lastSeen: Math.max(at?.getTime() ?? 0, own[0]?.seenAt.getTime() ?? 0),
      sessions: own.map(({ id, state, card, leaseUntil }) => ({ id, state, card, live: leaseUntil > now })),
    }
  })
}

/** A session that has taken a new name gives up its old one. */
export async function dropOtherNames(orm: Orm, person: PersonId, id: RandomId, name: string): Promise<void> {
  await orm.delete(sessions).where(and(eq(sessions.person, person), eq(sessions.id, id), ne(sessions.name, name)))
}
