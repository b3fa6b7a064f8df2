/**
 * Only the relay says that a room's admins were removed, and its word must make nobody an admin. So a member continues
 * such a room in a new one, to which each of the others moves by accepting an invitation.
 */

import { badInput, type RoomLog, randomId } from "@crosstalk/protocol"
import type { IdentityParts } from "../identity/parts.ts"
import { findJoinedRoom, roomAddress } from "../identity/room-names.ts"
import { predecessorOf } from "../identity/room-succession.ts"
import type { MessageParts } from "../messages/parts.ts"
import { send } from "../messages/send.ts"
import { logged } from "../store/client-log.ts"
import { changeRoom, notifyInvitee, type RoomView, signInto, viewOf } from "./rooms.ts"

/** Run again after a failure, it invites those who are still missing. */
export async function continueRoom(
  parts: MessageParts,
  typed: string,
  consent: (old: RoomView) => Promise<unknown>,
): Promise<RoomView> {
  const { contacts } = parts
  await contacts.sync()
  const named = findJoinedRoom(contacts, typed)
  const begun = named.state.admins.has(contacts.self) ? predecessorOf(contacts, named) : undefined
  const old = begun ?? named
  if (!begun) requireOrphaned(parts, old)
  await consent(viewOf(contacts, old))

  const { name, team, members } = old.state
  const creation = { op: "create", name, team, nonce: randomId(), continues: old.id } as const
  const id = begun ? named.id : await contacts.untilCurrent(() => signInto(parts, undefined, [], creation))
  await contacts.sync()
  const current = (): RoomLog => contacts.rooms.get(id) as RoomLog
  const { stays, invited } = current().state
  const missing = [...members].filter((each) => !stays.has(each) && !invited.has(each) && !contacts.isBarred(each))
  for (const person of missing) {
    await changeRoom(parts, id, { op: "invite", person })
    if (contacts.isPeer(person)) await notifyInvitee(parts, contacts.sealable(person))
  }
  // A stranger can be reached only through the room.
  if (missing.some((person) => !contacts.isPeer(person))) {
    const text = `This room has no admin left, so I have continued it in a new one. To move there: crosstalk room accept ${name}`
    await send(parts, { to: roomAddress(contacts, old.id), text })
  }
  return viewOf(contacts, current())
}

function requireOrphaned({ contacts }: Pick<IdentityParts, "contacts">, old: RoomLog): void {
  const { address, name, admins, orphaned } = viewOf(contacts, old)
  if (!orphaned)
    throw badInput(
      `${address} still has an admin (${admins.join(", ")}), who can run \`crosstalk room promote\`. If they are gone for good, an admin of the relay first runs \`crosstalk admin remove\`.`,
    )
  const offered = contacts.pendingRooms().find((room) => predecessorOf(contacts, room)?.id === old.id)
  if (offered)
    throw badInput(
      `${viewOf(contacts, offered).invitedBy} has already continued ${address}. Run \`crosstalk room accept ${name}\`, or decline that first.`,
    )
}

/**
 * Leaves each room that we have moved on from, once nothing keeps us there: neither an open handoff, nor, for an admin
 * of the new room, a member who has yet to answer.
 */
export async function leaveReplacedRooms(
  parts: Pick<IdentityParts, "home" | "connection" | "contacts">,
): Promise<void> {
  const { connection, contacts } = parts
  for (const room of contacts.joinedRooms()) {
    const old = predecessorOf(contacts, room)
    if (!old) continue
    const { admins, members, invited, offers } = room.state
    const others = [...old.state.members].filter((each) => !members.has(each) && !contacts.isBarred(each))
    // With no invitation yet, the room has only just been made.
    const awaited = offers.size === 0 ? others : others.filter((each) => invited.has(each))
    if (admins.has(contacts.self) && awaited.length > 0) continue
    const open = await connection.request("mail.history", { open: true })
    if (open.more || open.mail.some((mail) => mail.room === old.id)) continue
    await signInto(parts, old.id, old.tips, { op: "leave" })
    // Not awaited: this runs inside a sync.
    contacts.sync().catch(logged(parts.home, "sync after leaving a room"))
  }
}
