import type {
  PersonId,
  PersonLog,
  Refused,
  SealedPresence,
  SessionCard,
  SessionName,
  SessionState,
} from "@crosstalk/protocol"
import { LRUCache } from "lru-cache"
import { catchTransient } from "../connection/transient.ts"
import type { KnownSession } from "../store/contact-files.ts"
import type { PresenceParts } from "./parts.ts"

export interface PeerSession {
  name: SessionName
  role: string | null
  project: string | null
  machine: string
  /** The program that runs it, such as Codex. */
  host: string | null
  repo: string | null
  branch: string | null
  state: SessionState | "unknown"
  /** If not, it learns of mail only when it next calls a tool of ours. */
  wakeable: boolean
}

export interface Peer {
  handle: string
  name: string
  /** They have a session or their inbox page open. */
  online: boolean
  lastSeen: Date | null
  /** Weekday and time where they are, once they have been online since pairing. */
  localTime: string | null
  timeZone: string | null
  sessions: PeerSession[]
  /** Sessions that are gone but were seen this week. Mail to one waits for it. */
  recentSessions: SessionName[]
}

/** `me` is this person, as their peers see them. */
export async function listPeers(
  parts: Pick<PresenceParts, "connection" | "contacts" | "presenceKeys" | "sessionNames">,
): Promise<{ peers: Peer[]; me: Peer }> {
  const { people } = await parts.connection.request("presence.get", {})
  const presence = new Map<PersonId, SealedPresence>(people.map((entry) => [entry.person, entry]))
  const described = (log: PersonLog): Promise<Peer> => describe(parts, log, presence.get(log.id))
  const [me, peers] = await Promise.all([
    described(parts.contacts.me),
    Promise.all(parts.contacts.peers().map(described)),
  ])
  return { me, peers: peers.sort((a, b) => Number(b.online) - Number(a.online) || (a.handle < b.handle ? -1 : 1)) }
}

/** The sessions that can be addressed: live, or seen this week. */
export async function knownSessions(
  parts: Pick<PresenceParts, "connection" | "contacts" | "presenceKeys" | "sessionNames">,
  log: PersonLog,
): Promise<KnownSession[]> {
  await peerOf(parts, log)
  return parts.sessionNames.of(log.id)
}

export async function peerOf(
  parts: Pick<PresenceParts, "connection" | "contacts" | "presenceKeys" | "sessionNames">,
  log: PersonLog,
): Promise<Peer> {
  const { people } = await parts.connection.request("presence.get", { person: log.id })
  return describe(parts, log, people[0])
}

async function describe(
  { presenceKeys, sessionNames, contacts }: Pick<PresenceParts, "contacts" | "presenceKeys" | "sessionNames">,
  { id, state }: PersonLog,
  presence: SealedPresence | undefined,
): Promise<Peer> {
  const opened = await Promise.all(
    (presence?.sessions ?? []).map(async (session) => {
      const card = await presenceKeys.openCard(id, session.card)
      return card?.session === session.id ? [{ ...session, card }] : []
    }),
  )
  const sessions = opened.flat()
  const timeZone = humanZone(sessions) ?? (await presenceKeys.of(id))?.timeZone
  const localTime = timeIn(timeZone, contacts.relayTime())
  const peer = {
    handle: state.handle,
    name: state.name,
    online: !!presence?.following || !!presence?.sessions.some(({ live }) => live),
    lastSeen: presence ? new Date(presence.lastSeen) : null,
    localTime,
    timeZone: (localTime && timeZone) ?? null,
    sessions: sessions
      .filter(({ live }) => live)
      .map(({ card, state, wakeable }) => ({
        name: card.name,
        role: card.role ?? null,
        project: card.project ?? null,
        machine: card.machine,
        host: card.host ?? null,
        repo: card.repo ?? null,
        branch: card.branch ?? null,
        state,
        wakeable,
      }))
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
    recentSessions: sessions.filter(({ live }) => !live).map(({ card }) => card.name),
  }
  const known = sessions.map(({ card: { name, role, project }, live }) => ({ name, live, role, project }))
  sessionNames.remember(
    id,
    known.sort((a, b) => (a.name < b.name ? -1 : 1)),
  )
  return peer
}

/** Where a human last typed. Until one has, the sessions' zone counts only if they agree on it. */
function humanZone(sessions: { promptedLast: boolean; headless: boolean; card: SessionCard }[]): string | undefined {
  const prompted = sessions.find(({ promptedLast }) => promptedLast)
  if (prompted) return prompted.card.timeZone
  const [zone, ...others] = new Set(sessions.filter(({ headless }) => !headless).map(({ card }) => card.timeZone))
  return others.length === 0 ? zone : undefined
}

/** By time zone. Making one takes far longer than using it. */
const clocks = new LRUCache<string, Intl.DateTimeFormat>({
  max: 100,
  memoMethod: (timeZone) =>
    new Intl.DateTimeFormat("en-GB", { timeZone, weekday: "short", hour: "2-digit", minute: "2-digit" }),
})

function timeIn(timeZone: string | undefined, now: Date): string | null {
  if (!timeZone) return null
  try {
    return clocks.memo(timeZone).format(now)
  } catch {
    // The peer's time zone is unknown here, so their time is left out.
    return null
  }
}

/** With the relay away, as they were last seen. */
export async function ownSessions(
  parts: Pick<PresenceParts, "connection" | "contacts" | "presenceKeys" | "sessionNames">,
  offline?: Refused,
): Promise<KnownSession[]> {
  const { me } = parts.contacts
  if (!offline) await knownSessions(parts, me).catch(catchTransient)
  return parts.sessionNames.of(me.id)
}
