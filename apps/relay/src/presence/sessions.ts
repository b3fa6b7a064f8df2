import {
  type BlindName,
  type DeviceId,
  groupBy,
  type Intake,
  type PersonId,
  type RoutableSession,
  SESSION_ADDRESS_KEPT_MS,
  type SealedPresence,
} from "@crosstalk/protocol"
import { and, desc, eq, gt, lt, lte, max, not, or, sql } from "drizzle-orm"
import { anyOf, type Orm, prepared } from "../database/database.ts"
import { devices, sessions } from "../database/schema.ts"

/** As many as one person may have open by default, since all of those may have dropped together and be on their way back. */
const CLOSED_KEPT = 256
/** A peer's client opens the card of each. */
const CLOSED_SHOWN = 64

export type RosterSession = RoutableSession & {
  person: PersonId
  leaseUntil: Date
  overBudget: string[]
  intake: Intake | null
}

const roster = prepared((orm) => {
  const { id, name, state, wakeable, headless, hidden, promptedAt, repo, branch } = sessions
  const { person, overBudget, intake, leaseUntil } = sessions
  const routable = { id, name, state, wakeable, headless, hidden, promptedAt, repo, branch }
  const now = sql.placeholder("now")
  return orm
    .select({ ...routable, person, overBudget, intake, leaseUntil })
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
  const { person, id, state, wakeable, headless, promptedAt, card, seenAt, leaseUntil } = sessions
  const visible = or(not(sessions.hidden), eq(person, sql.placeholder("viewer")))
  const live = gt(leaseUntil, sql.placeholder("now"))
  const place = sql`row_number() over (partition by ${person}, ${live} order by ${seenAt} desc)`.as("place")
  const recent = orm
    .select({ person, id, state, wakeable, headless, promptedAt, card, seenAt, leaseUntil, place })
    .from(sessions)
    .where(and(anyOf(person, sql.placeholder("people")), gt(seenAt, sql.placeholder("since")), visible))
    .as("recent")
  return orm
    .select()
    .from(recent)
    .where(or(gt(recent.leaseUntil, sql.placeholder("now")), lte(recent.place, CLOSED_SHOWN)))
    .orderBy(desc(recent.seenAt))
})

/** Hidden sessions are shown only to their own person. */
export async function presenceOf(orm: Orm, viewer: PersonId, people: PersonId[], now: Date): Promise<SealedPresence[]> {
  const since = new Date(now.getTime() - SESSION_ADDRESS_KEPT_MS).toISOString()
  const values = { viewer, since, now: now.toISOString(), people: people.join() }
  const [logins, recent] = await Promise.all([lastLogins(orm).execute(values), recentSessions(orm).execute(values)])
  const byPerson = groupBy(recent, ({ person }) => person)
  return logins.map(({ person, at }) => {
    const own = byPerson.get(person) ?? []
    // A headless session's prompts come from a script.
    const [promptedLast] = own
      .filter(({ headless, promptedAt }) => promptedAt && !headless)
      .sort((a, b) => Number(b.promptedAt) - Number(a.promptedAt))
    return {
      person,
      lastSeen: Math.max(at?.getTime() ?? 0, own[0]?.seenAt.getTime() ?? 0),
      sessions: own.map(({ id, state, wakeable, headless, card, leaseUntil }) => ({
        ...{ id, state, wakeable, headless, card },
        live: leaseUntil > now,
        promptedLast: id === promptedLast?.id,
      })),
    }
  })
}

export async function forgetOldSessions(orm: Orm, now: Date): Promise<void> {
  await orm.delete(sessions).where(lt(sessions.seenAt, new Date(now.getTime() - SESSION_ADDRESS_KEPT_MS)))
}

/** The device's live sessions there are about to leave, and are hidden until they do or report again. */
export async function forgetSessionsIn(
  orm: Orm,
  { person, device }: { person: PersonId; device: DeviceId },
  repos: BlindName[],
  now: Date,
): Promise<void> {
  const there = and(eq(sessions.person, person), anyOf(sessions.repo, repos))
  await orm
    .update(sessions)
    .set({ hidden: true })
    .where(and(there, eq(sessions.device, device)))
  await orm.delete(sessions).where(and(there, lte(sessions.leaseUntil, now)))
}

/** Keeps each person's most recent closed sessions. A row that is locked is being taken again. */
export async function forgetSurplusSessions(orm: Orm, people: PersonId[], now: Date): Promise<void> {
  const closed = and(anyOf(sessions.person, people), sql`${sessions.leaseUntil} <= ${now.toISOString()}`)
  await orm.execute(sql`
    with ranked as (
      select person, name, row_number() over (partition by person order by seen_at desc) as place
      from sessions where ${closed}
    )
    delete from sessions where (person, name) in (
      select person, name from sessions join ranked using (person, name)
      where place > ${CLOSED_KEPT}::int and ${closed} for update of sessions skip locked)`)
}
