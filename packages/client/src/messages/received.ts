import {
  type DeliveryId,
  hasDevice,
  type Intent,
  ITEM_KINDS,
  type Item,
  listedAt,
  Message,
  MessageFrame,
  MINUTE_MS,
  matchesSigned,
  memberAt,
  type NeedsUpgrade,
  NewerBody,
  type PersonId,
  parseJson,
  type Rejection,
  type RoomLog,
  roomTipsOf,
  type SealedDelivery,
  type Signed,
  splitDeliveryId,
  verify,
} from "@crosstalk/protocol"
import type { Fit } from "../git/carried-code.ts"
import { isBotsPost } from "../identity/bots.ts"
import type { Contacts, Standing } from "../identity/contacts.ts"
import { isSealedToOthers } from "../identity/message-keys.ts"
import { roomAddress } from "../identity/room-names.ts"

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

/** Decrypts, and checks the signature. What the message means is left to `verifyReceived`. */
export async function unseal(
  contacts: Contacts,
  body: string,
): Promise<Signed<MessageFrame> | Rejection | Unverified | NeedsUpgrade> {
  const { all } = await contacts.mailKeys()
  const jws = await contacts.messageKeys.open(body, all)
  if (jws) return verify("message", MessageFrame, jws).catch(() => "forged" as const)
  const newer = parseJson(NewerBody, body)
  if (newer) return { needs: newer.release }
  return isSealedToOthers(body, all) ? "unverified" : "unreadable"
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

/** Whether it is a reply that only lands as a question. Format 1 does not tell that from a further question. */
export function isAnswer({ v, kind, intent, replyTo, content }: Message): boolean {
  return v === 1 ? kind === "message" && intent === "question" && replyTo !== undefined : content.isAnswer === true
}

/** A thread with no name goes by the id of its first message. */
export function threadOf({ id, content }: Message): string {
  return content.thread ?? id
}
