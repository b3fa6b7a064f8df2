import {
  groupBy,
  type Intake,
  type PersonId,
  type RoutableSession,
  SESSION_ADDRESS_KEPT_MS,
  type SealedPresence,
} from "@crosstalk/protocol"
import { and, desc, eq, gt, lt, max, not, or, sql } from "drizzle-orm"
import { anyOf, type Orm, prepared } from "../database/database.ts"
import { devices, sessions } from "../database/schema.ts"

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
  return orm
    .select({ person, id, state, wakeable, headless, promptedAt, card, seenAt, leaseUntil })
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
