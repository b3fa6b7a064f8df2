import { badInput } from "@crosstalk/protocol"
import { findAmong, findPeer, personOrRoom } from "../identity/addresses.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { called, roomAddress } from "../identity/room-names.ts"
import type { TrustLevel } from "../identity/trust.ts"

export interface TrustView {
  /** A handle, or `room:NAME`. */
  who: string
  act: boolean
}

/** `consent` is given the name that `typed` resolved to, and throws to back out. */
export async function trust(
  parts: Pick<IdentityParts, "contacts" | "trust">,
  typed: string,
  level: TrustLevel,
  consent: (who: string) => Promise<unknown>,
): Promise<TrustView> {
  const { contacts } = parts
  const id = personOrRoom(contacts, typed, () => findPeer(contacts, typed).id, [])
  const who = nameOf(parts, id)
  if (contacts.rooms.get(id)?.state.team === false)
    throw badInput(`${who} is not a team room: any member can invite a stranger. Trust its members one by one.`)
  await consent(who)
  parts.trust.set(id, level)
  return { who, act: level === "act" }
}

/** Also for someone who is no longer a peer. `through` names the trusted rooms that still cover them. */
export function distrust(
  parts: Pick<IdentityParts, "contacts" | "trust">,
  typed: string,
): { who: string; through: string[] } {
  const { contacts } = parts
  const anyone = (): string =>
    findAmong(
      contacts,
      typed,
      contacts.people.all().map(({ id }) => id),
    ).id
  const id = personOrRoom(contacts, typed, anyone, called(typed, contacts.rooms.all()))
  parts.trust.set(id, undefined)
  const rooms = parts.trust.list().filter((each) => contacts.rooms.get(each.id)?.state.members.has(id))
  return { who: nameOf(parts, id), through: rooms.map((room) => nameOf(parts, room.id)) }
}

export function listTrust(parts: Pick<IdentityParts, "contacts" | "trust">): TrustView[] {
  return parts.trust
    .list()
    .map(({ id, level }) => ({ who: nameOf(parts, id), act: level === "act" }))
    .sort((a, b) => (a.who < b.who ? -1 : 1))
}

function nameOf({ contacts }: Pick<IdentityParts, "contacts">, id: string): string {
  return contacts.rooms.get(id) ? roomAddress(contacts, id).replace("#", "room:") : contacts.handleOf(id)
}
