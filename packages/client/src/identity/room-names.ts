import { type Hash, Refused, type RoomLog, slug } from "@crosstalk/protocol"
import type { Contacts } from "./contacts.ts"
import { predecessorOf } from "./room-succession.ts"

const ROOM_MARK = /^\s*(#|room\s*:)/i
const MIN_PREFIX_CHARS = 2

export function isRoomAddress(typed: string): boolean {
  return ROOM_MARK.test(typed)
}

export function withoutRoomMark(typed: string): string {
  return typed.replace(ROOM_MARK, "")
}

/** `#beta`, or `#beta.3f` where we know two rooms of that name. A room that continues another takes its name. */
export function roomAddress(contacts: Contacts, id: Hash): string {
  const name = contacts.rooms.get(id)?.state.name ?? "unknown"
  const namesakes = [...withoutReplaced(contacts, contacts.joinedRooms()), ...contacts.pendingRooms()].filter(
    (room) => room.state.name === name && room.id !== id,
  )
  if (namesakes.length === 0) return `#${name}`
  let length = MIN_PREFIX_CHARS
  while (namesakes.some((room) => room.id.startsWith(id.slice(0, length)))) length += 1
  return `#${name}.${id.slice(0, length)}`
}

/** A pending invitation never competes with a room that we are in, so a namesake cannot capture or block its mail. */
export function findJoinedRoom(contacts: Contacts, typed: string): RoomLog {
  const [pending] = called(typed, contacts.pendingRooms())
  if (pending && called(typed, contacts.joinedRooms()).length === 0) {
    throw new Refused({ code: "invitation_pending", room: roomAddress(contacts, pending.id) })
  }
  return theOne(contacts, typed, contacts.joinedRooms(), "joined")
}

export function findPendingRoom(contacts: Contacts, typed: string): RoomLog {
  return theOne(contacts, typed, contacts.pendingRooms(), "pending")
}

function theOne(contacts: Contacts, typed: string, rooms: RoomLog[], among: "joined" | "pending"): RoomLog {
  const addresses = (list: RoomLog[]): string[] => list.map(({ id }) => roomAddress(contacts, id)).sort()
  const [room, ...others] = withoutReplaced(contacts, called(typed, rooms))
  if (!room) throw new Refused({ code: "unknown_room", among, known: among === "joined" ? addresses(rooms) : [] })
  if (others.length > 0) throw new Refused({ code: "ambiguous_address", candidates: addresses([room, ...others]) })
  const objection = contacts.rooms.objection(room.id, roomAddress(contacts, room.id))
  if (objection) throw objection
  return room
}

function withoutReplaced(contacts: Contacts, rooms: RoomLog[]): RoomLog[] {
  const replaced = new Set(rooms.map((room) => predecessorOf(contacts, room)?.id))
  return rooms.filter(({ id }) => !replaced.has(id))
}

export function called(typed: string, rooms: RoomLog[]): RoomLog[] {
  const [, name = "", prefix = ""] =
    /^(.*?)(?:\.([0-9a-f]+))?$/s.exec(withoutRoomMark(typed).trim().toLowerCase()) ?? []
  const exact = rooms.filter(({ id, state }) => state.name === slug(name) && id.startsWith(prefix))
  return exact.length > 0 || !prefix ? exact : rooms.filter(({ state }) => state.name === slug(`${name}.${prefix}`))
}
