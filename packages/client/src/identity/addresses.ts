import {
  isRefused,
  type PersonId,
  type PersonLog,
  peopleCalled,
  Refused,
  type RoomLog,
  slug,
} from "@crosstalk/protocol"
import { findJoinedRoom, isRoomAddress, roomAddress } from "../rooms/names.ts"
import type { Contacts } from "./contacts.ts"

export function findPeer(contacts: Contacts, typed: string): PersonLog {
  const peers = contacts.peers()
  // A stranger's exact handle must not fall through to a peer whose first name it happens to be.
  const stranger = fellowMembers(contacts).find(({ id, state }) => state.handle === slug(typed) && !contacts.isPeer(id))
  if (stranger) throw new Refused({ code: "stranger", handle: stranger.state.handle })
  const rooms = contacts.joinedRooms().map(({ id }) => roomAddress(contacts, id))
  return findAmong(
    contacts,
    typed,
    peers.map(({ id }) => id),
    rooms,
  )
}

/** A peer, or anyone with whom we share a room. */
export function findKnown(contacts: Contacts, typed: string): PersonLog {
  return findAmong(
    contacts,
    typed,
    [...contacts.peers(), ...fellowMembers(contacts)].map(({ id }) => id),
  )
}

/**
 * The id of a person or of a room that we are in, or else of the first of `leftRooms`.
 * A shell eats `#`, so a bare name that is nobody's is tried as a room's.
 */
export function personOrRoom(
  contacts: Contacts,
  typed: string,
  findPerson: () => PersonId,
  leftRooms: RoomLog[],
): string {
  try {
    return isRoomAddress(typed) ? findJoinedRoom(contacts, typed).id : findPerson()
  } catch (error) {
    if (!isRefused(error, "unknown_address", "unknown_room")) throw error
    if (!isRoomAddress(typed) && contacts.joinedRooms().some(({ state }) => state.name === slug(typed)))
      return findJoinedRoom(contacts, typed).id
    if (!leftRooms[0]) throw error
    return leftRooms[0].id
  }
}

export function findAmong(contacts: Contacts, typed: string, ids: PersonId[], alsoKnown: string[] = []): PersonLog {
  const people = [...new Set(ids)]
    .flatMap((id) => contacts.get(id) ?? [])
    .map((log) => ({ log, handle: log.state.handle, name: log.state.name }))
  const [person, ...others] = peopleCalled(typed, people)
  const handles = (list: typeof people): string[] => list.map(({ handle }) => handle).sort()
  if (!person) throw new Refused({ code: "unknown_address", known: [...handles(people), ...alsoKnown] })
  if (others.length > 0) throw new Refused({ code: "ambiguous_address", candidates: handles([person, ...others]) })
  return person.log
}

function fellowMembers(contacts: Contacts): PersonLog[] {
  return contacts
    .joinedRooms()
    .flatMap(({ state }) =>
      [...state.members].flatMap((id) =>
        id === contacts.me.id || contacts.isBarred(id) ? [] : (contacts.get(id) ?? []),
      ),
    )
}
