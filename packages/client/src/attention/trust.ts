import { badInput } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { catchTransient } from "../connection/transient.ts"
import { findAmong, findPeer, personOrRoom } from "../identity/addresses.ts"
import { called, roomAddress } from "../identity/room-names.ts"
import type { TrustLevel } from "../identity/trust.ts"

export interface TrustView {
  /** A handle, or `room:NAME`. */
  who: string
  act: boolean
}

/** `consent` is given the name that `typed` resolved to, and throws to back out. */
export async function trust(
  client: Client,
  typed: string,
  level: TrustLevel,
  consent: (who: string) => Promise<unknown>,
): Promise<TrustView> {
  const { contacts } = client
  await client.connection.connect().catch(catchTransient)
  const id = personOrRoom(contacts, typed, () => findPeer(contacts, typed).id, [])
  const who = nameOf(client, id)
  if (contacts.rooms.get(id)?.state.team === false)
    throw badInput(`${who} is not a team room: any member can invite a stranger. Trust its members one by one.`)
  await consent(who)
  client.trust.set(id, level)
  return { who, act: level === "act" }
}

/** Also for someone who is no longer a peer. `through` names the trusted rooms that still cover them. */
export function distrust(client: Client, typed: string): { who: string; through: string[] } {
  const { contacts } = client
  const anyone = (): string =>
    findAmong(
      contacts,
      typed,
      contacts.people.all().map(({ id }) => id),
    ).id
  const id = personOrRoom(contacts, typed, anyone, called(typed, contacts.rooms.all()))
  client.trust.set(id, undefined)
  const rooms = client.trust.list().filter((each) => contacts.rooms.get(each.id)?.state.members.has(id))
  return { who: nameOf(client, id), through: rooms.map((room) => nameOf(client, room.id)) }
}

export function listTrust(client: Client): TrustView[] {
  return client.trust
    .list()
    .map(({ id, level }) => ({ who: nameOf(client, id), act: level === "act" }))
    .sort((a, b) => (a.who < b.who ? -1 : 1))
}

function nameOf({ contacts }: Client, id: string): string {
  return contacts.rooms.get(id) ? roomAddress(contacts, id).replace("#", "room:") : contacts.handleOf(id)
}
