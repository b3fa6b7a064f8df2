import { badInput, currentDevices, type DeviceId, isRefused, slug } from "@crosstalk/protocol"
import type { Contacts } from "../identity/contacts.ts"
import { newMailKey } from "../identity/mail-keys.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { answer } from "../messages/answer.ts"
import { openItems } from "../messages/history.ts"
import type { MessageParts } from "../messages/parts.ts"
import type { ReceivedMessage } from "../messages/received.ts"
import { endPairing } from "../peers/unpair.ts"
import { changeRoom } from "../rooms/rooms.ts"
import { logged } from "../store/client-log.ts"
import { retireHome } from "../store/retire.ts"

export interface DeviceView {
  id: DeviceId
  name: string
  current: boolean
}

export interface Leaving {
  /** If so, the person is retired with the device. */
  last: boolean
  unsent: number
  unread: number
  open: ReceivedMessage[]
}

export function devicesOf({ me, device }: Contacts): DeviceView[] {
  return currentDevices(me.state).map(({ id, name }) => ({
    id,
    name: slug(name),
    current: id === device.signing.publicKey,
  }))
}

export async function removeDevice(
  { contacts }: Pick<IdentityParts, "contacts">,
  typed: string,
  consent: (name: string) => Promise<unknown>,
): Promise<string> {
  const devices = devicesOf(contacts)
  const device = devices.find(({ name }) => name === slug(typed))
  if (!device)
    throw badInput(`You have no device of that name. You have: ${devices.map(({ name }) => name).join(", ")}.`)
  if (device.current) throw badInput("That is this device. `crosstalk leave` retires it.")
  await consent(device.name)
  await appendDeviceRemoval(contacts, device.id)
  await contacts.sync()
  return device.name
}

/** Gives the folder in which the identity's files are kept, unless they are purged. */
export async function leave(
  parts: MessageParts,
  purge: boolean,
  consent: (leaving: Leaving) => Promise<unknown>,
): Promise<{ last: boolean; kept?: string }> {
  const { connection, contacts, outbox, inbox } = parts
  const removed = await connection.connect().then(
    () => false,
    (error: unknown) =>
      isRefused(error, "device_removed", "person_removed", "unknown_device", "wrong_relay") || Promise.reject(error),
  )
  const last = !removed && devicesOf(contacts).length === 1
  const open = removed ? [] : await openItems(parts)
  const count = removed ? undefined : await inbox.count()
  await consent({ last, open, unsent: outbox.list().length, unread: (count?.here ?? 0) + (count?.elsewhere ?? 0) })

  if (!removed) {
    await connection.connect()
    await contacts.sync()
    if (last !== (devicesOf(contacts).length === 1))
      throw badInput("Your devices changed meanwhile, so nothing was done. Run `crosstalk leave` again.")
    if (last) await endItemsAndRelationships(parts, open)
    await appendDeviceRemoval(contacts, contacts.device.signing.publicKey)
  }
  await connection.close()
  return { last, kept: retireHome(parts.home, purge) }
}

/** Closes open items, leaves rooms and ends pairings, so that nobody waits on a person who has left. */
async function endItemsAndRelationships(parts: MessageParts, open: ReceivedMessage[]): Promise<void> {
  const { contacts } = parts
  for (const { own, message } of open) {
    const outcome = own ? "withdraw" : "decline"
    // It cannot be answered if the other side is no longer a peer, and then they expect nothing.
    await answer(parts, {
      messageId: message.id,
      outcome,
      text: "I have left this relay.",
      consent: async () => {},
    }).catch(logged(parts.home, "close an item on leaving"))
  }
  for (const { id } of contacts.pendingRooms()) await changeRoom(parts, id, { op: "decline" })
  for (const { id } of contacts.joinedRooms()) await changeRoom(parts, id, { op: "leave" })
  for (const { id } of contacts.peers()) await endPairing(parts, id)
}

/** The new mail key is wrapped for the other devices alone, so nothing more is sealed to this one. */
async function appendDeviceRemoval(contacts: Contacts, device: DeviceId): Promise<void> {
  await contacts.append(async () => {
    const staying = currentDevices(contacts.me.state).filter(({ id }) => id !== device)
    return { op: "remove_device", device, mailKey: await newMailKey(staying, await contacts.mailKeys()) }
  })
}
