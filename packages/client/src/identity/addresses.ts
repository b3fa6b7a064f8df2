import {
  badInput,
  isRefused,
  MAX_RECIPIENTS,
  type Named,
  type PersonId,
  type PersonLog,
  peopleCalled,
  Refused,
  type RoomLog,
  slug,
  splitAddress,
  splitList,
} from "@crosstalk/protocol"
import { botsIn } from "./bots.ts"
import type { Contacts } from "./contacts.ts"
import { called, findJoinedRoom, isRoomAddress, roomAddress, withoutRoomMark } from "./room-names.ts"

/** The addresses in `marie/api, li`. A full name that holds a comma is never taken for two people. */
export function addressesIn(contacts: Contacts, typed: string): string[] {
  const parts = splitList(typed)
  const addresses = parts.filter(Boolean)
  if (parts.length === 1 || addresses.length === 0) return [typed]
  // In `send marie, li` the shell has made the second name the text.
  if (!parts.at(-1))
    throw badInput("Not sent: the address ends in a comma. Write a list with no spaces, or put it in quotes.")
  if (addresses.length > MAX_RECIPIENTS)
    throw badInput(`Not sent: one message goes to at most ${MAX_RECIPIENTS} people.`)

  const everyone = contacts.people.all().map(({ state }) => state)
  const names = addresses.map((address) => splitAddress(address).person)
  const [holder, ...others] = everyone.filter((person) => spellsName(names, person))
  if (!holder) return addresses
  const isWhole = peopleCalled(names.join(), [holder]).length > 0
  const alsoAList = names.every((name) => peopleCalled(name, everyone).length > 0)
  if (isWhole && !alsoAList && others.length === 0) return [`${holder.handle}/${splitAddress(typed).session ?? ""}`]
  throw badInput(
    `Not sent: a comma there may be part of the full name of ${holder.handle}. Write ${holder.handle} for that person, or put @ before each name of a list.`,
  )
}

/** Whether neighbours in a list make up this person's full name. `@` starts a new name. */
function spellsName(names: string[], person: Named): boolean {
  const { length } = splitList(person.name).filter(Boolean)
  return (
    length > 1 &&
    names.some((_, start) => {
      const run = names.slice(start, start + length)
      const isOneName = run.length === length && !run.slice(1).some((name) => name.startsWith("@"))
      return isOneName && peopleCalled(run.join(), [person]).length > 0
    })
  )
}

/** The rooms that a bare name fits, or the peers that a room's address fits. */
export function namesakesOf(contacts: Contacts, typed: string): string[] {
  if (!isRoomAddress(typed)) return called(typed, contacts.joinedRooms()).map(({ id }) => roomAddress(contacts, id))
  const peers = contacts.peers().map(({ state }) => state)
  return peopleCalled(withoutRoomMark(typed), peers).map(({ handle }) => handle)
}

export function findPeer(contacts: Contacts, typed: string): PersonLog {
  const peers = contacts.peers()
  const [bot] = peopleCalled(
    typed,
    fellowBots(contacts).map(({ state }) => state),
  )
  if (
    bot &&
    peopleCalled(
      typed,
      peers.map(({ state }) => state),
    ).length === 0
  )
    throw badInput(`${bot.handle} is a bot: it receives nothing, and cannot be a peer or be trusted.`)
  // A stranger's exact handle must not fall through to a peer whose first name it happens to be.
  const handle = slug(typed)
  const stranger = fellowMembers(contacts).find(({ id, state }) => state.handle === handle && !contacts.isPeer(id))
  if (stranger) throw new Refused({ code: "stranger", handle: stranger.state.handle })
  const rooms = contacts.joinedRooms().map(({ id }) => roomAddress(contacts, id))
  return findAmong(
    contacts,
    typed,
    peers.map(({ id }) => id),
    rooms,
  )
}

/** A peer, or any person or bot with whom we share a room. */
export function findKnown(contacts: Contacts, typed: string): PersonLog {
  return findAmong(
    contacts,
    typed,
    [...contacts.peers(), ...fellowMembers(contacts), ...fellowBots(contacts)].map(({ id }) => id),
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

export function fellowBots(contacts: Contacts): PersonLog[] {
  return contacts.joinedRooms().flatMap((room) => botsIn(contacts, room))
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
