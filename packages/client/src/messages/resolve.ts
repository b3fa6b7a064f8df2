import {
  badInput,
  failure,
  type Hash,
  isRefused,
  type Message,
  type Origin,
  type PersonId,
  Refused,
  type Route,
  randomId,
  SELF,
  type SessionName,
  splitAddress,
  unicodeSlug,
} from "@crosstalk/protocol"
import { catchTransient } from "../connection/transient.ts"
import { addressesIn, findPeer, namesakesOf } from "../identity/addresses.ts"
import { blind } from "../identity/blind.ts"
import type { Contacts } from "../identity/contacts.ts"
import { emailIn, whoCommitsAs } from "../identity/emails.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { findJoinedRoom, isRoomAddress, roomAddress } from "../identity/room-names.ts"
import type { PresenceParts } from "../presence/parts.ts"
import { knownSessions, listPeers, ownSessions } from "../presence/peers.ts"
import type { KnownSession } from "../store/contact-files.ts"
import type { Destination } from "./destination.ts"
import { isOwnAddress, resolveOwnAddress } from "./own-address.ts"
import type { MessageParts } from "./parts.ts"

const MAX_LISTED_SESSIONS = 30

/** With the relay away, `offline` says why, and only what this machine has already seen resolves. */
export async function resolveAddress(
  parts: MessageParts,
  typed: string,
  offline: Refused | undefined,
): Promise<Destination> {
  const addresses = addressesIn(parts.contacts, typed)
  const resolved = new Map<string, Destination>()
  for (const address of addresses) {
    const one = await resolveOne(parts, address, offline).catch(async (error: unknown) => {
      if (!isRefused(error, "unknown_address", "unknown_room")) throw error
      throw await withSuggestion(parts, error, address, addresses.length > 1, offline)
    })
    resolved.set(one.address, one)
  }
  return together([...resolved.values()])
}

function together(several: Destination[]): Destination {
  const [first, ...rest] = several
  if (!first) throw new Refused({ code: "not_peer" })
  if (rest.length === 0) return first
  const apart = several.find(({ room, own }) => room || own)
  if (apart)
    throw badInput(`Not sent: a list of addresses holds only other people. Send to ${apart.address} by itself.`)
  const people = several.flatMap((one) => one.people)
  const twice = people.find(({ id }, index) => people.findIndex((other) => other.id === id) !== index)
  if (twice)
    throw badInput(`Not sent: a message goes to one session of each person, and ${twice.state.handle} is named twice.`)
  return { people, several, address: several.map(({ address }) => address).join(",") }
}

/** It asks and does not guess: a name that was meant for one person must not reach a whole room. */
async function withSuggestion(
  parts: Pick<PresenceParts, "connection" | "contacts" | "presenceKeys" | "sessionNames">,
  error: Refused,
  typed: string,
  inList: boolean,
  offline: Refused | undefined,
): Promise<Refused> {
  const { refusal } = error
  const meant = namesakesOf(parts.contacts, typed)
  const name = unicodeSlug(typed)
  if (!isRoomAddress(typed)) {
    if (!offline) await listPeers(parts).catch(catchTransient)
    for (const { id, state } of [parts.contacts.me, ...parts.contacts.peers()]) {
      if (parts.sessionNames.of(id).some((session) => session.name === name))
        meant.push(`${id === parts.contacts.me.id ? SELF : state.handle}/${name}`)
    }
  }
  if (meant.length > 0)
    return new Refused({ code: "unknown_address", known: "known" in refusal ? refusal.known : [], meant })
  return inList && refusal.code === "unknown_address" ? new Refused({ ...refusal, typed }) : error
}

async function resolveOne(parts: MessageParts, typed: string, offline: Refused | undefined): Promise<Destination> {
  const { contacts } = parts
  if (isRoomAddress(typed)) return inRoom(contacts, findJoinedRoom(contacts, typed).id)
  const named = splitAddress(typed)
  const email = emailIn(named.person)
  if (email) {
    const owner = await whoCommitsAs(email, [contacts.me, ...contacts.peers()], ({ id }) => parts.presenceKeys.of(id))
    named.person = owner.id === contacts.self ? SELF : owner.state.handle
  }
  if (isOwnAddress(parts, named.person)) return resolveOwnAddress(parts, named.session, offline)
  const peer = findPeer(contacts, named.person)
  const { handle } = peer.state
  if (named.session === undefined) return { people: [peer], address: handle }

  const session = unicodeSlug(named.session)
  const fetched = offline ?? (await knownSessions(parts, peer).catch(catchTransient))
  const names = parts.sessionNames.of(peer.id).map(({ name }) => name)
  if (names.includes(session) && (await parts.presenceKeys.of(peer.id)))
    return { people: [peer], session, address: `${handle}/${session}` }
  if (fetched instanceof Refused)
    throw failure(
      "network_failed",
      `Not sent: that session of ${handle}'s cannot be checked, though plain "${handle}" can be queued.`,
      { cause: fetched },
    )
  // The names are the peer's own words.
  const listed = names
    .slice(0, MAX_LISTED_SESSIONS)
    .map((name) => `${handle}/${name}`)
    .join(", ")
  throw new Refused({ code: "unknown_session", handle, quoted: listed })
}

/** Where a follow-up to `message` goes: to `people` or, where they are not given, to the whole room or the sender alone. */
export function followUp(contacts: Contacts, message: Message, people?: PersonId[]): Destination {
  if (contacts.get(message.sender)?.state.bot)
    throw badInput(
      `Not sent: ${contacts.handleOf(message.sender)} receives nothing. Write to a person, or to the room.`,
    )
  if (message.room) return inRoom(contacts, message.room.id, people)
  const others = (people ?? [message.sender]).filter((id) => contacts.isPeer(id))
  return together(others.map((id) => ({ people: [contacts.sealable(id)], address: contacts.handleOf(id) })))
}

/** A member whose log has forked, or whose key is exposed, is left out, so that they stop nobody else's mail. */
function inRoom(contacts: Contacts, room: Hash, only?: PersonId[]): Destination {
  const me = contacts.me.id
  const members = contacts.rooms.get(room)?.state.members
  if (!members?.has(me)) throw new Refused({ code: "not_member" })
  const address = roomAddress(contacts, room)
  const people = (only ?? [...members])
    .filter((id) => id !== me && members.has(id) && !contacts.isBarred(id) && contacts.canSealTo(id))
    .flatMap((id) => contacts.get(id) ?? [])
  if (people.length === 0)
    throw badInput(`Not sent: there is nobody in ${address} to get it. Invitees get nothing until they accept.`)
  const forked = only ? [] : [...members].filter((id) => !contacts.canSealTo(id)).map((id) => contacts.handleOf(id))
  return { people, room, forked, address: only?.length === 1 ? contacts.handleOf(only[0] as string) : address }
}

/** Between our own sessions, an outcome goes back to the one that wrote, and a withdrawal to those that it was for. */
export async function followUpOwn(
  parts: Pick<PresenceParts, "connection" | "contacts" | "presenceKeys" | "sessionNames">,
  { content, to }: Message,
  withdrawing: boolean,
): Promise<Destination> {
  const { salt } = await parts.presenceKeys.own()
  const { session: name, role, project } = content.origin
  const addressed = async (): Promise<KnownSession[]> =>
    (await ownSessions(parts)).filter((known) =>
      to.some(({ route }) => route?.session === blind(salt, { session: known.name }).session),
    )
  const own = withdrawing ? await addressed() : name ? [{ name, role, project, live: true }] : []
  return { people: [parts.contacts.me], own, address: own.length === 1 ? `me/${own[0]?.name}` : "me" }
}

/** One for each delivery. */
export async function routesTo(
  parts: Pick<MessageParts, "contacts" | "presenceKeys" | "session">,
  to: Destination,
  here: Origin,
  answered?: Message,
): Promise<{ person: PersonId; route: Route }[]> {
  if (to.several) return (await Promise.all(to.several.map((one) => routesTo(parts, one, here, answered)))).flat()
  if (!to.own && !to.unheard)
    return Promise.all(
      to.people.map(async ({ id }) => ({ person: id, route: await routeTo(parts, id, to.session, here, answered) })),
    )
  const { salt } = await parts.presenceKeys.own()
  // No session has a random name, so none is told of what goes unheard.
  const sessions = to.own ?? [{ name: randomId() }]
  const routes: Route[] = sessions.map(({ name }) => ({ ...blind(salt, { ...here, session: name }), anchor: "name" }))
  return (routes.length > 0 ? routes : [{}]).map((route) => ({
    person: parts.contacts.me.id,
    route: { ...route, sentBy: parts.session?.id },
  }))
}

async function routeTo(
  parts: Pick<IdentityParts, "contacts" | "presenceKeys">,
  person: PersonId,
  session: SessionName | undefined,
  here: Origin,
  answered?: Message,
): Promise<Route> {
  const salt = parts.contacts.isPeer(person) ? (await parts.presenceKeys.of(person))?.salt : undefined
  if (!salt) return {}
  if (session) return { ...blind(salt, { ...here, session }), anchor: "name" }
  // What follows up a message of our own goes where that went.
  const earlier =
    answered?.sender === parts.contacts.me.id ? answered.to.find((recipient) => recipient.person === person) : undefined
  if (earlier?.route) return earlier.route
  const answering = answered?.sender === person ? answered.content.origin : undefined
  if (answering?.session) return { ...blind(salt, answering), anchor: "reply" }
  // A post does not keep the routes that came from where it was written.
  const { repo, branch } = earlier && answered ? answered.content.origin : answering?.repo ? answering : here
  return blind(salt, { repo, branch })
}
