import type { BlindName, RandomId } from "../base/ids.ts"
import { NAMED_MAIL_WAIT_MS } from "../base/limits.ts"
import type { Route } from "../wire/message.ts"
import type { Landing, SessionState } from "../wire/presence.ts"
import { isDue } from "./landing.ts"

export interface RoutableSession {
  id: RandomId
  state: SessionState
  wakeable: boolean
  headless: boolean
  hidden: boolean
  promptedAt: Date | null
  name: BlindName
  repo: BlindName | null
  branch: BlindName | null
}

export interface RoutableDelivery {
  route: Route
  storedAt: Date
  noticed: boolean
  holder: RandomId | null
  /** Sessions that were told of it several times and never read it. */
  passedBy: readonly RandomId[]
}

/** The one session that should have this delivery now, if any. `landingIn` decides among equal matches. */
export function chooseSession<Session extends RoutableSession>(
  delivery: RoutableDelivery,
  sessions: readonly Session[],
  now: Date,
  landingIn: (session: Session) => Landing,
): Session | undefined {
  const able = candidates(delivery, sessions, now)
  if (able.length < 2) return able[0]
  const ranked = able.map((session) => ({ session, rank: rank(delivery, session, landingIn(session)) }))
  return ranked.reduce((best, each) => (compareRanks(each.rank, best.rank) > 0 ? each : best)).session
}

function candidates<Session extends RoutableSession>(
  { route, storedAt, passedBy }: RoutableDelivery,
  all: readonly Session[],
  now: Date,
): Session[] {
  const sessions = all.filter(({ id }) => id !== route.sentBy)
  const anchored = route.anchor !== undefined && now.getTime() - storedAt.getTime() < NAMED_MAIL_WAIT_MS
  if (!anchored) return sessions.filter(({ id }) => !passedBy.includes(id))
  const named = sessions.filter(({ name }) => name === route.session)
  if (route.anchor === "name") return named
  // Two repositories can have one folder name, so a reply's session must be in the right repository too.
  const inRepo = sessions.filter(({ repo }) => repo === route.repo)
  const asker = named.filter(({ repo }) => repo === (route.repo ?? null))
  return asker.length > 0 ? asker : inRepo
}

function rank({ route, holder, noticed }: RoutableDelivery, session: RoutableSession, landing: Landing): number[] {
  const holds = session.id === holder
  const sameRepo = session.repo === route.repo
  return [
    holds && noticed && session.wakeable,
    session.wakeable && !session.headless && !session.hidden,
    // An open dialog counts against a session, unless the session already holds this mail or its stand-in will take it.
    holds || session.state !== "waiting" || landing === "now",
    session.name === route.session,
    sameRepo && session.branch === route.branch,
    sameRepo,
    isDue(landing),
    holds,
    session.promptedAt?.getTime() ?? 0,
  ].map(Number)
}

function compareRanks(a: number[], b: number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0
}
