import {
  type DeliveryId,
  ENVELOPE_FORMAT,
  type Envelope,
  type Hash,
  Header,
  hasDevice,
  type Intent,
  ITEM_KINDS,
  type Item,
  listedAt,
  MAX_TIPS,
  Message,
  MessageFrame,
  MINUTE_MS,
  matchesSigned,
  memberAt,
  type NeedsUpgrade,
  NewerBody,
  type PersonId,
  parseJson,
  RELEASE,
  Refused,
  type Rejection,
  type RoomLog,
  roomTipsOf,
  type SealedDelivery,
  type Signed,
  sign,
  splitDeliveryId,
  verify,
} from "@crosstalk/protocol"
import type { Fit } from "../git/carried-code.ts"
import { isBotsPost } from "../identity/bots.ts"
import type { Contacts, Standing } from "../identity/contacts.ts"
import { roomAddress } from "../identity/room-names.ts"
import { isForOtherKeys, openWithAny, sealToAll } from "../identity/sealing.ts"

const LATE_AFTER_MS = 10 * MINUTE_MS

/** A delivery that has been opened and verified. */
export interface ReceivedMessage {
  delivery: DeliveryId
  position: number
  from: string
  /** A room, a handle, or several with commas between. A handle that we do not know is only the sender's word. */
  to: string
  /** The room's address, for a post. */
  room?: string
  /** Whether it is outgoing. Mail from another session of ours is not. */
  own: boolean
  /** A post that left out some of the room. From a stranger, that would be a way to write directly. */
  partial: boolean
  /** The other people on whose word it was written: its sender, or whoever started our own session's turn. */
  triggeredBy: string[]
  standing: Standing
  /** As it lands, which may be lower than the sender asked. */
  intent: Intent
  storedAt: Date
  /** Set if it waited in an outbox. The sender signs this time, and the relay only claims the other. */
  writtenAt?: Date
  /** By the relay's clock, like `storedAt`. */
  openedAt: Date
  message: Message
  /** The state of an ask or a handoff, as the relay has it. */
  item?: Item
  /** A handoff that is still to be done, and whose sender has left the relay or the room. */
  fromLeaver?: boolean
  /** For an answer: the text of what it answers. */
  question?: string
  fit?: Fit
  /** It comes from the local copy, and the relay is away. */
  offline?: boolean
}

/** A message before its recipients' keys and the heads of its logs are filled in. */
export type UnsignedMessage = Omit<Message, "sender" | "head" | "to" | "room"> & {
  to: Omit<Message["to"][number], "mailKey">[]
  room?: { id: Hash }
}

/** Signs, then seals to each recipient's current mail key and to our own. Those who have left the room are dropped. */
export async function seal(contacts: Contacts, unsealed: UnsignedMessage): Promise<Envelope> {
  const { message, body } = await signAndSeal(contacts, unsealed)
  return { ...Header.parse(message), body }
}

/** Seals our own envelope to the current keys and roster. A later release may have queued it, so the rest is kept as it is. */
export async function reseal(contacts: Contacts, envelope: Envelope): Promise<Envelope | undefined> {
  const signed = await unseal(contacts, envelope.body)
  if (typeof signed === "string") return undefined
  if (!("payload" in signed) || signed.payload.v !== ENVELOPE_FORMAT) {
    const needs = "payload" in signed ? signed.payload.release : signed.needs
    throw new Refused({ code: "upgrade_needed", what: "Sending that message", needs })
  }
  const { message, body } = await signAndSeal(contacts, signed.payload as MessageFrame & UnsignedMessage)
  return { ...envelope, to: message.to, room: message.room, body }
}

async function signAndSeal(contacts: Contacts, unsealed: UnsignedMessage): Promise<{ message: Message; body: string }> {
  const { head, me } = contacts
  const { id: sender, state } = me
  const stopped = contacts.people.stopped.get(sender) ?? contacts.rooms.stopped.get(unsealed.room?.id ?? "")
  if (stopped) throw new Refused({ code: "upgrade_needed", what: "Sending that message", ...stopped })
  if (state.keyExposed) throw new Refused({ code: "key_exposed", name: state.handle })
  const room = unsealed.room && contacts.rooms.get(unsealed.room.id)
  const [roomHead = "", ...merges] = room?.tips.slice(0, MAX_TIPS) ?? []
  const to = unsealed.to
    .filter(({ person }) => !unsealed.room || (room?.state.members.has(person) && !contacts.isBarred(person)))
    .map((each) => ({ ...each, mailKey: contacts.sealable(each.person).state.mailKey.publicKey }))
  if (to.length === 0) throw new Refused({ code: "not_member" })
  const several = !room && to.length > 1 && to[0]?.person !== sender
  const content = {
    ...unsealed.content,
    toHandles: several ? to.map(({ person }) => contacts.handleOf(person)) : undefined,
  }
  const message: Message = {
    release: RELEASE,
    ...unsealed,
    content,
    sender,
    head,
    to,
    room: room && { ...unsealed.room, id: room.id, head: roomHead, merges: merges.length > 0 ? merges : undefined },
  }
  const signed = await sign("message", message, contacts.device.signing)
  const body = await sealToAll(signed, [...to.map(({ mailKey }) => mailKey), state.mailKey.publicKey])
  return { message, body }
}

/** Decrypts, and checks the signature. What the message means is left to `verifyReceived`. */
export async function unseal(
  contacts: Contacts,
  body: string,
): Promise<Signed<MessageFrame> | Rejection | Unverified | NeedsUpgrade> {
  const { all } = await contacts.mailKeys()
  const jws = await openWithAny(body, all)
  if (jws) return verify("message", MessageFrame, jws).catch(() => "forged" as const)
  const newer = parseJson(NewerBody, body)
  if (newer) return { needs: newer.release }
  return isForOtherKeys(body, all) ? "unverified" : "unreadable"
}

/** It rests on a key or a log entry that we lack. A restored relay may yet get those back, so it is not refused. */
export type Unverified = "unverified"

export type Opened = ReceivedMessage | Rejection | Unverified | NeedsUpgrade

export function isReceived(opened: Opened | "seen"): opened is ReceivedMessage {
  return typeof opened === "object" && "message" in opened
}

/** Whether a log that this delivery depends on has stopped. If so, a failed check may pass after an upgrade. */
export function stoppedLogOf(
  { people, rooms, me }: Contacts,
  { sender, room }: SealedDelivery,
): NeedsUpgrade | undefined {
  return people.stopped.get(sender) ?? people.stopped.get(me.id) ?? (room ? rooms.stopped.get(room) : undefined)
}

/** Only someone who may write to us can leave mail that waits for an upgrade. */
function verifyUnknown(
  contacts: Contacts,
  mail: SealedDelivery,
  { signer, payload }: Signed<MessageFrame>,
): Rejection | Unverified | NeedsUpgrade {
  if (payload.sender !== mail.sender || payload.id !== splitDeliveryId(mail.delivery).message) return "readdressed"
  const sender = contacts.get(payload.sender)
  const sharedRoom = contacts.rooms.get(mail.room ?? "")?.state.stays.has(payload.sender)
  if (!sender || !(sharedRoom || sender.id === contacts.me.id || contacts.everPeer(sender))) return "unverified"
  if (!sender.ancestry.has(payload.head)) return "unverified"
  return listedAt(sender, payload.head, signer) ? { needs: payload.release } : "forged"
}

/** Checks everything that the relay says about a delivery against what its sender signed. */
export function verifyReceived(
  contacts: Contacts,
  mail: SealedDelivery,
  signed: Signed<MessageFrame>,
  reader: string | undefined,
): Opened {
  const { signer } = signed
  const { data: message } = Message.safeParse(signed.payload)
  if (!message) return verifyUnknown(contacts, mail, signed)
  const { me } = contacts
  const ours = message.sender === me.id
  const { person: addressee, route } = message.to[splitDeliveryId(mail.delivery).slot] ?? {}
  if (!matchesSigned(mail, message) || (addressee !== me.id && !ours)) return "readdressed"

  const sender = contacts.get(message.sender)
  const room = message.room && contacts.rooms.get(message.room.id)
  const tips = roomTipsOf(message)
  if (!sender?.ancestry.has(message.head) || !tips.every((tip) => room?.ancestry.has(tip))) return "unverified"
  const { bot } = sender.state
  if (bot && !isBotsPost(sender, room, message)) return "not_a_peer"
  if (room && !((bot || memberAt(room, tips, sender.id)) && memberAt(room, tips, me.id))) return "not_a_peer"
  if (!room && !ours && !contacts.everPeer(sender)) return "unverified"
  // A room carries posts and handoffs. Questions are for peers.
  if (room && (message.kind === "ask" || message.kind === "invitation")) return "not_a_peer"
  if (!listedAt(sender, message.head, signer)) return "forged"

  const waits = message.kind === "handoff" && ["open", "accepted"].includes(mail.item?.state ?? "open")
  return {
    delivery: mail.delivery,
    position: mail.position,
    item: ITEM_KINDS.includes(message.kind) ? (mail.item ?? { state: "open" }) : undefined,
    from: contacts.handleOf(sender.id),
    fromLeaver: (waits && !ours && hasLeft(contacts, sender.id, room)) || undefined,
    own: ours && (addressee !== me.id || (reader !== undefined && route?.sentBy === reader)),
    partial: !!room && message.kind !== "answer" && leavesOut(contacts, room, message),
    triggeredBy: ours ? (message.content.movedBy ?? []) : [message.sender],
    room: room && roomAddress(contacts, room.id),
    to: room ? roomAddress(contacts, room.id) : recipientsOf(contacts, message).join(),
    standing: hasDevice(sender.state, signer) ? contacts.standingOf(sender.id, room?.id) : "removed_device",
    intent: mail.intent,
    storedAt: new Date(mail.storedAt),
    writtenAt: mail.storedAt - message.at > LATE_AFTER_MS ? new Date(message.at) : undefined,
    openedAt: contacts.relayTime(),
    message,
  }
}

/** An unpair returns a handoff, so one that still waits and is from no peer is a leaver's. */
function hasLeft(contacts: Contacts, sender: PersonId, room: RoomLog | undefined): boolean {
  return room ? !room.state.members.has(sender) || contacts.isBarred(sender) : !contacts.isPeer(sender)
}

/** The recipients of one message need not know each other, so the sender names them. It cannot rename anyone we know. */
function recipientsOf(contacts: Contacts, { to, content }: Message): string[] {
  const handles = to.map(({ person }, slot) => {
    const claimed = content.toHandles?.[slot]
    const isNew =
      claimed && !contacts.get(person) && !contacts.people.all().some(({ state }) => state.handle === claimed)
    return [person, isNew ? claimed : contacts.handleOf(person)] as const
  })
  return [...new Map(handles).values()]
}

function leavesOut(contacts: Contacts, room: RoomLog, message: Message): boolean {
  const included = new Set([message.sender, ...message.to.map(({ person }) => person)])
  const tips = roomTipsOf(message)
  return [...room.state.members].some(
    (member) => !included.has(member) && !contacts.isBarred(member) && memberAt(room, tips, member),
  )
}

/** A thread with no name goes by the id of its first message. */
export function threadOf({ id, content }: Message): string {
  return content.thread ?? id
}
