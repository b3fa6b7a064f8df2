import {
  adminOf,
  badInput,
  entryHash,
  type Hash,
  handleFrom,
  objectionTo,
  type PersonId,
  type RoomAction,
  type RoomLog,
  randomId,
  roomRules,
  signEntry,
} from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { findAmong, findPeer } from "../identity/addresses.ts"
import type { Contacts } from "../identity/contacts.ts"
import { findJoinedRoom, findPendingRoom, roomAddress } from "../identity/room-names.ts"
import { prepare, submit } from "../messages/submit.ts"

export interface RoomView {
  id: Hash
  name: string
  address: string
  team: boolean
  pending: boolean
  invitedBy?: string
  admin: string
  members: string[]
  /** Members who are not our peers. */
  strangers: string[]
  invited: string[]
}

/** Gets the human's yes, or throws. */
type Consent = (room: RoomView) => Promise<unknown>

export async function listRooms({ connection, contacts }: Client): Promise<RoomView[]> {
  await connection.connect()
  await contacts.sync()
  return [...contacts.pendingRooms(), ...contacts.joinedRooms()].map((room) => viewOf(contacts, room))
}

export async function createRoom(client: Client, typed: string, team: boolean): Promise<RoomView> {
  const { connection, contacts } = client
  const name = handleFrom(typed.replace(/^\s*room\s*:/i, ""))
  if (!name) throw badInput('A room\'s name needs Latin letters or digits, other than "me".')
  await connection.connect()
  if (contacts.joinedRooms().some(({ state }) => state.name === name))
    throw badInput(`You are already in a room called ${name}. Choose another name.`)
  const action = { op: "create", name, team, nonce: randomId() } as const
  const id = await contacts.untilCurrent(() => signInto(client, undefined, null, action))
  await contacts.sync()
  return viewOf(contacts, contacts.rooms.get(id) as RoomLog)
}

/** The invitee gets one notice, by the same gate as all other mail. */
export async function inviteToRoom(
  client: Client,
  typedRoom: string,
  who: string,
): Promise<{ room: RoomView; handle: string }> {
  const { connection, contacts } = client
  await connection.connect()
  const peer = findPeer(contacts, who)
  const { handle } = peer.state
  const room = await changeRoom(client, findJoinedRoom(contacts, typedRoom).id, { op: "invite", person: peer.id })
  const nudge = await prepare(client, {
    kind: "invitation",
    intent: "fyi",
    to: { people: [peer], address: handle },
    content: { text: "" },
  })
  await submit(client, nudge, undefined).catch((error: Error) =>
    client.emit("news", `${handle} is invited, but gets no notice of it. ${error.message}`),
  )
  return { room, handle }
}

export async function acceptInvitation(client: Client, typed: string, consent: Consent): Promise<RoomView> {
  const { connection, contacts } = client
  await connection.connect()
  await contacts.sync()
  const room = findPendingRoom(contacts, typed)
  await consent(viewOf(contacts, room))
  await connection.connect()
  return changeRoom(client, room.id, { op: "accept" })
}

export async function declineInvitation(client: Client, typed: string): Promise<RoomView> {
  await client.connection.connect()
  return changeRoom(client, findPendingRoom(client.contacts, typed).id, { op: "decline" })
}

export async function leaveRoom(client: Client, typed: string): Promise<RoomView> {
  await client.connection.connect()
  return changeRoom(client, findJoinedRoom(client.contacts, typed).id, { op: "leave" })
}

export async function removeFromRoom(
  client: Client,
  typedRoom: string,
  who: string,
): Promise<{ room: RoomView; handle: string; stillPeer: boolean }> {
  const { connection, contacts } = client
  await connection.connect()
  const { id, state } = findJoinedRoom(contacts, typedRoom)
  const person = findAmong(contacts, who, [...state.members, ...state.invited.keys()])
  const room = await changeRoom(client, id, { op: "remove", person: person.id })
  return { room, handle: person.state.handle, stillPeer: contacts.isPeer(person.id) }
}

/** Whoever loses a race reads the winner's entry, and signs again if the action still makes sense. */
export async function changeRoom(client: Client, id: Hash, action: RoomAction): Promise<RoomView> {
  const { contacts } = client
  const current = (): RoomLog => contacts.rooms.get(id) as RoomLog
  await contacts.untilCurrent(async () => {
    const objection = objectionTo(current().state, contacts.me.id, action)
    if (objection) throw badInput(`${roomAddress(contacts, id)} was not changed. ${objection}`)
    await signInto(client, id, current().head, action)
  })
  await contacts.sync()
  return viewOf(contacts, current())
}

/** Gives the entry's hash. */
export async function signInto(
  { connection, contacts }: Client,
  room: Hash | undefined,
  prev: Hash | null,
  action: RoomAction,
): Promise<Hash> {
  const { id: by, head } = contacts.me
  const entry = await signEntry(roomRules, prev, { by, head, action }, contacts.device.signing)
  await connection.request("room.append", { room, entry })
  return entryHash(entry)
}

function viewOf(contacts: Contacts, { id, state }: RoomLog): RoomView {
  const me = contacts.me.id
  const handles = (people: Iterable<PersonId>): string[] => [...people].map((person) => contacts.handleOf(person))
  const inviter = state.invited.get(me)
  return {
    ...{ id, name: state.name, address: roomAddress(contacts, id), team: state.team, pending: inviter !== undefined },
    invitedBy: inviter && contacts.handleOf(inviter),
    admin: contacts.handleOf(adminOf(state) ?? ""),
    members: handles(state.members),
    strangers: handles([...state.members].filter((person) => person !== me && !contacts.isPeer(person))),
    invited: handles(state.invited.keys()),
  }
}
