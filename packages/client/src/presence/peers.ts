import type { PersonId, PersonLog, SealedPresence, SessionName, SessionState } from "@crosstalk/protocol"
import type { Client } from "../client.ts"

export interface PeerSession {
  name: SessionName
  repo: string | null
  branch: string | null
  state: SessionState
}

export interface Peer {
  handle: string
  name: string
  online: boolean
  lastSeen: Date | null
  /** Weekday and time where they are, once they have been online since pairing. */
  localTime: string | null
  sessions: PeerSession[]
  /** Sessions that are gone but were seen this week. Mail to one waits for it. */
  recentSessions: SessionName[]
}

export async function listPeers(client: Client): Promise<Peer[]> {
  await client.uplink.connect()
  const { people } = await client.uplink.request("presence.get", {})
  const presence = new Map<PersonId, SealedPresence>(people.map((entry) => [entry.person, entry]))
  const peers = await Promise.all(client.contacts.peers().map((log) => describe(client, log, presence.get(log.id))))
  return peers.sort((a, b) => Number(b.online) - Number(a.online) || (a.handle < b.handle ? -1 : 1))
}

/** The names by which a peer's sessions can be addressed. */
export async function sessionNamesOf(client: Client, log: PersonLog): Promise<SessionName[]> {
  return namesOf(await peerOf(client, log))
}

export async function peerOf(client: Client, log: PersonLog): Promise<Peer> {
  const { people } = await client.uplink.request("presence.get", { person: log.id })
  return describe(client, log, people[0])
}

async function describe(
  { presenceKeys, sessionNames }: Client,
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
  const peer = {
    handle: state.handle,
    name: state.name,
    online: presence?.sessions.some(({ live }) => live) ?? false,
    lastSeen: presence ? new Date(presence.lastSeen) : null,
    localTime: timeIn(sessions[0]?.card.timeZone ?? (await presenceKeys.of(id))?.timeZone),
    sessions: sessions
      .filter(({ live }) => live)
      .map(({ card, state }) => ({ name: card.name, repo: card.repo ?? null, branch: card.branch ?? null, state }))
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
    recentSessions: sessions.filter(({ live }) => !live).map(({ card }) => card.name),
  }
  sessionNames.remember(id, namesOf(peer))
  return peer
}

function namesOf({ sessions, recentSessions }: Peer): SessionName[] {
  return [...sessions.map(({ name }) => name), ...recentSessions].sort()
}

function timeIn(timeZone: string | undefined): string | null {
  if (!timeZone) return null
  try {
    return new Date().toLocaleString("en-GB", { timeZone, weekday: "short", hour: "2-digit", minute: "2-digit" })
  } catch {
    return null
  }
}
