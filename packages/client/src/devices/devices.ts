import { badInput, currentDevices, type DeviceId, isRefused, MAX_DEVICES, type Person, slug } from "@crosstalk/protocol"
import { requireWritable } from "../base/disk.ts"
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
import { createKeys, type DeviceKeys, hasJoined, readKeys } from "../store/device.ts"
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

/** The person's machines. */
export function devicesOf({ me, device }: Contacts): DeviceView[] {
  return currentDevices(me.state)
    .filter(({ recovery }) => !recovery)
    .map(({ id, name }) => ({ id, name: slug(name), current: id === device.signing.publicKey }))
}

/** The machine on which each recovery phrase was made. There are several only after a fork or a failure. */
export function phraseMakers({ me: { state } }: Contacts): string[] {
  return currentDevices(state)
    .filter(({ recovery }) => recovery)
    .map(({ addedBy = "" }) => slug(state.devices.get(addedBy)?.name ?? ""))
}

export async function endPhrases(contacts: Contacts, kept?: DeviceId): Promise<void> {
  for (const { id, recovery } of currentDevices(contacts.me.state))
    if (recovery && id !== kept) await appendDeviceRemoval(contacts, id)
  await contacts.sync()
}

export function requireRoomForDevice(person: Person): void {
  if (currentDevices(person).length >= MAX_DEVICES)
    throw badInput(
      `You are at the limit of ${MAX_DEVICES} devices, of which a recovery phrase is one. \`crosstalk device remove NAME\` makes room.`,
    )
}

/** Keys are added to a log only once, so the result must not be lost to the disk. */
export function keysForNewDevice(home: string): DeviceKeys {
  if (hasJoined(home))
    throw badInput(
      `${home} already holds an identity. For one on a further relay, add --as and a name for that account. To replace this one, run \`crosstalk leave\` first.`,
    )
  const keys = readKeys(home) ?? createKeys(home)
  requireWritable(home)
  return keys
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
  const count = removed ? undefined : await inbox.count.current()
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

/**
 * Closes open items, leaves rooms and ends pairings, so that nobody waits on a person who has left. Their handoffs stay
 * open. An unpair would return those, so whoever holds one ends the pairing, on seeing that no device is left.
 */
async function endItemsAndRelationships(parts: MessageParts, open: ReceivedMessage[]): Promise<void> {
  const { contacts } = parts
  const handoffs = open.filter(({ own, message }) => own && message.kind === "handoff")
  for (const { own, message } of open.filter((item) => !handoffs.includes(item))) {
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
  const holders = new Set(handoffs.flatMap(({ message }) => message.to.map(({ person }) => person)))
  for (const { id } of contacts.peers()) if (!holders.has(id)) await endPairing(parts, id)
  await endPhrases(contacts)
}

/** The new mail key is wrapped for the other devices alone, so nothing more is sealed to this one. */
async function appendDeviceRemoval(contacts: Contacts, device: DeviceId): Promise<void> {
  await contacts.append(async () => {
    const staying = currentDevices(contacts.me.state).filter(({ id }) => id !== device)
    return { op: "remove_device", device, mailKey: await newMailKey(staying, await contacts.mailKeys()) }
  })
}
