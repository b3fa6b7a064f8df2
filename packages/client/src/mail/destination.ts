import {
  badInput,
  type Message,
  type Origin,
  type PersonLog,
  Refused,
  type Route,
  type SessionName,
  slug,
  splitAddress,
} from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { passingOnly } from "../connection/passing.ts"
import { findPeer } from "../identity/addresses.ts"
import { sessionNamesOf } from "../presence/peers.ts"
import { blind } from "../presence/presence-keys.ts"
import { freshFence } from "../text/fence.ts"
import type { Letter } from "./letter.ts"

const MAX_LISTED_SESSIONS = 30

export interface Destination {
  peer: PersonLog
  session?: SessionName
  /** As it resolved: `marie` or `marie/api`. */
  address: string
}

/** With the relay away, `offline` says why, and only what this machine has already seen resolves. */
export async function resolveAddress(
  client: Client,
  typed: string,
  offline: Refused | undefined,
): Promise<Destination> {
  const parts = splitAddress(typed)
  const peer = findPeer(client.contacts, parts.person)
  const { handle } = peer.state
  if (parts.session === undefined) return { peer, address: handle }

  const session = slug(parts.session)
  const fetched = offline ?? (await sessionNamesOf(client, peer).catch(passingOnly))
  const names = fetched instanceof Refused ? client.files.sessionNames(peer.id) : fetched
  if (names.includes(session) && (await client.presenceKeys.of(peer.id)))
    return { peer, session, address: `${handle}/${session}` }
  if (fetched instanceof Refused)
    throw badInput(
      `Not sent: that session of ${handle}'s cannot be checked, though plain "${handle}" can be queued. ${fetched.message}`,
    )
  // The names are the peer's own words.
  const listed = names
    .slice(0, MAX_LISTED_SESSIONS)
    .map((name) => `${handle}/${name}`)
    .join(", ")
  throw new Refused({ code: "unknown_session", handle, quoted: listed && freshFence().quote(listed) })
}

/** Whoever is on the other end of a message, whichever of us wrote it. */
export function replyAddress({ contacts }: Client, { message, standing }: Letter): Destination {
  const other = standing === "self" ? message.to[0]?.person : message.sender
  const peer = contacts.peers().find(({ id }) => id === other)
  if (!peer) throw new Refused({ code: "not_peer" })
  return { peer, address: peer.state.handle }
}

export async function routeTo(
  client: Client,
  { peer, session }: Destination,
  here: Origin,
  answered?: Message,
): Promise<Route> {
  const salt = (await client.presenceKeys.of(peer.id))?.salt
  if (!salt) return {}
  if (session) return { ...blind(salt, { ...here, session }), anchor: "name" }
  // What follows up a message of our own goes where that went.
  const earlier = answered?.sender === client.contacts.me.id && answered.to.find(({ person }) => person === peer.id)
  if (earlier) return earlier.route
  const answering = answered?.sender === peer.id ? answered.content.origin : undefined
  if (answering?.session) return { ...blind(salt, answering), anchor: "reply" }
  const { repo, branch } = answering?.repo ? answering : here
  return blind(salt, { repo, branch })
}
