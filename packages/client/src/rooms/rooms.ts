import {
  badInput,
  entryHash,
  type Hash,
  handleFrom,
  objectionTo,
  type PersonId,
  type PersonLog,
  Refused,
  type RoomAction,
  type RoomLog,
  randomId,
  roomRules,
  signEntry,
} from "@crosstalk/protocol"
import { findAmong, findPeer } from "../identity/addresses.ts"
import type { Contacts } from "../identity/contacts.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { findJoinedRoom, findPendingRoom, roomAddress } from "../identity/room-names.ts"
import { isOrphaned, predecessorOf } from "../identity/room-succession.ts"
import type { MessageParts } from "../messages/parts.ts"
import { prepare, submit } from "../messages/submit.ts"

export interface RoomView {
  id: Hash
  name: string
  address: string
  team: boolean
  pending: boolean
  invitedBy?: string
  /** The first of `admins`. */
  admin: string
  admins: string[]
  /** Every admin was removed from the relay. */
  orphaned: boolean
  /** The address of the room that it replaces, while we are still in that. */
  continues?: string
  members: string[]
  /** Members who are not our peers. */
  strangers: string[]
  invited: string[]
}

/** Gets the human's yes, or throws. */
type Consent = (room: RoomView) => Promise<unknown>

export async function listRooms({ contacts }: Pick<IdentityParts, "contacts">): Promise<RoomView[]> {
  await contacts.sync()
  return knownRooms({ contacts })
}

export function knownRooms({ contacts }: Pick<IdentityParts, "contacts">): RoomView[] {
  return [...contacts.pendingRooms(), ...contacts.joinedRooms()].map((room) => viewOf(contacts, room))
}

export function pendingRooms({ contacts }: Pick<IdentityParts, "contacts">): RoomView[] {
  return contacts.pendingRooms().map((room) => viewOf(contacts, room))
}

export async function createRoom(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  typed: string,
  team: boolean,
): Promise<RoomView> {
  const { contacts } = parts
  const name = handleFrom(typed.replace(/^\s*room\s*:/i, ""))
  if (!name) throw badInput('A room\'s name needs Latin letters or digits, other than "me".')
  if (contacts.joinedRooms().some(({ state }) => state.name === name))
    throw badInput(`You are already in a room called ${name}. Choose another name.`)
  const action = { op: "create", name, team, nonce: randomId() } as const
  const id = await contacts.untilCurrent(() => signInto(parts, undefined, [], action))
  await contacts.sync()
  return viewOf(contacts, contacts.rooms.get(id) as RoomLog)
}

export async function inviteToRoom(
  parts: MessageParts,
  typedRoom: string,
  who: string,
): Promise<{ room: RoomView; handle: string }> {
  const { contacts } = parts
  const peer = findPeer(contacts, who)
  const room = await changeRoom(parts, findJoinedRoom(contacts, typedRoom).id, { op: "invite", person: peer.id })
  await notifyInvitee(parts, peer)
  return { room, handle: peer.state.handle }
}

/** The invitee gets one notice, by the same gate as all other mail. */
export async function notifyInvitee(parts: MessageParts, peer: PersonLog): Promise<void> {
  const { handle } = peer.state
  const nudge = await prepare(parts, {
    kind: "invitation",
    intent: "fyi",
    to: { people: [peer], address: handle },
    content: { text: "" },
  })
  await submit(parts, nudge, undefined).catch((error: Error) =>
    parts.tell({ line: `${handle} is invited, but gets no notice of it.`, cause: error }),
  )
}

export async function acceptInvitation(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  typed: string,
  consent: Consent,
): Promise<RoomView> {
  const { contacts } = parts
  await contacts.sync()
  const room = findPendingRoom(contacts, typed)
  await consent(viewOf(contacts, room))
  return changeRoom(parts, room.id, { op: "accept" })
}

export async function declineInvitation(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  typed: string,
): Promise<RoomView> {
  return changeRoom(parts, findPendingRoom(parts.contacts, typed).id, { op: "decline" })
}

export async function leaveRoom(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  typed: string,
): Promise<RoomView> {
  return changeRoom(parts, findJoinedRoom(parts.contacts, typed).id, { op: "leave" })
}

export async function removeFromRoom(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  typedRoom: string,
  who: string,
): Promise<{ room: RoomView; handle: string; stillPeer: boolean }> {
  const { contacts } = parts
  const { id, state } = findJoinedRoom(contacts, typedRoom)
  const person = findAmong(contacts, who, [...state.members, ...state.invited.keys()])
  const room = await changeRoom(parts, id, { op: "remove", person: person.id })
  return { room, handle: person.state.handle, stillPeer: contacts.isPeer(person.id) }
}

export async function promoteInRoom(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  { room: typedRoom, who }: { room: string; who: string },
  consent: (terms: { room: RoomView; handle: string }) => Promise<unknown>,
): Promise<{ room: RoomView; handle: string }> {
  const { contacts } = parts
  const room = findJoinedRoom(contacts, typedRoom)
  const { id: person, state } = findAmong(contacts, who, [...room.state.members, ...room.state.invited.keys()])
  const action = { op: "promote", person } as const
  requireAllowed(contacts, room, action)
  await consent({ room: viewOf(contacts, room), handle: state.handle })
  return { room: await changeRoom(parts, room.id, action), handle: state.handle }
}

function requireAllowed(contacts: Contacts, { id, state }: RoomLog, action: RoomAction): void {
  const objection = objectionTo(state, contacts.me.id, action)
  if (objection) throw badInput(`${roomAddress(contacts, id)} was not changed. ${objection}`)
}

/** Whoever loses a race reads the winner's entry, and signs again if the action still makes sense. */
export async function changeRoom(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  id: Hash,
  action: RoomAction,
): Promise<RoomView> {
  const { contacts } = parts
  const current = (): RoomLog => contacts.rooms.get(id) as RoomLog
  await contacts.untilCurrent(async () => {
    requireAllowed(contacts, current(), action)
    await signInto(parts, id, current().tips, action)
  })
  await contacts.sync()
  return viewOf(contacts, current())
}

/** Gives the entry's hash. `bot` is the log of the bot that it adds. */
export async function signInto(
  { connection, contacts }: Pick<IdentityParts, "connection" | "contacts">,
  room: Hash | undefined,
  tips: readonly Hash[],
  action: RoomAction,
  bot?: string,
): Promise<Hash> {
  if (room && contacts.rooms.refused.has(room))
    throw new Refused({ code: "log_forked", name: roomAddress(contacts, room) })
  const entry = await signEntry(
    roomRules,
    tips,
    { by: contacts.me.id, head: contacts.head, action },
    contacts.device.signing,
  )
  await connection.request("room.append", { room, entry, bot })
  return entryHash(entry)
}

export function viewOf(contacts: Contacts, room: RoomLog): RoomView {
  const { id, state } = room
  const predecessor = predecessorOf(contacts, room)
  const me = contacts.me.id
  const handles = (people: Iterable<PersonId>): string[] => [...people].map((person) => contacts.handleOf(person))
  const inviter = state.invited.get(me)
  return {
    ...{ id, name: state.name, address: roomAddress(contacts, id), team: state.team, pending: inviter !== undefined },
    invitedBy: inviter && contacts.handleOf(inviter),
    admin: contacts.handleOf([...state.admins][0] ?? ""),
    admins: handles(state.admins),
    orphaned: isOrphaned(contacts, room),
    continues: predecessor && roomAddress(contacts, predecessor.id),
    members: handles(state.members),
    strangers: handles([...state.members].filter((person) => person !== me && !contacts.isPeer(person))),
    invited: handles(state.invited.keys()),
  }
}
