import {
  type DeliveryId,
  type Envelope,
  type Hash,
  Header,
  hasDevice,
  type Intent,
  ITEM_KINDS,
  type Item,
  listedAt,
  Message,
  matchesSigned,
  memberAt,
  Refused,
  type Rejection,
  type RoomLog,
  type SealedDelivery,
  type Signed,
  sign,
  splitDeliveryId,
  verify,
} from "@crosstalk/protocol"
import type { Fit } from "../git/carried-code.ts"
import type { Contacts, Standing } from "../identity/contacts.ts"
import { roomAddress } from "../identity/room-names.ts"
import { openWithAny, sealToAll } from "../identity/sealing.ts"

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
  /** By the relay's clock, like `storedAt`. */
  openedAt: Date
  message: Message
  /** The state of an ask or a handoff, as the relay has it. */
  item?: Item
  /** For an answer: the text of what it answers. */
  question?: string
  fit?: Fit
}

/** A message before its recipients' keys and the heads of its logs are filled in. */
export type UnsignedMessage = Omit<Message, "sender" | "head" | "to" | "room"> & {
  to: Omit<Message["to"][number], "mailKey">[]
  room?: { id: Hash }
}

/** Signs, then seals to each recipient's current mail key and to our own. Those who have left the room are dropped. */
export async function seal(contacts: Contacts, unsealed: UnsignedMessage): Promise<Envelope> {
  const { id: sender, head, state } = contacts.me
  const room = unsealed.room && contacts.rooms.get(unsealed.room.id)
  const to = unsealed.to
    .filter(({ person }) => !unsealed.room || (room?.state.members.has(person) && !contacts.isBarred(person)))
    .map(({ person, route }) => ({ person, route, mailKey: contacts.unforked(person).state.mailKey.publicKey }))
  if (to.length === 0) throw new Refused({ code: "not_member" })
  const several = !room && to.length > 1 && to[0]?.person !== sender
  const content = {
    ...unsealed.content,
    toHandles: several ? to.map(({ person }) => contacts.handleOf(person)) : undefined,
  }
  const message: Message = { ...unsealed, content, sender, head, to, room: room && { id: room.id, head: room.head } }
  const signed = await sign("message", message, contacts.device.signing)
  const body = await sealToAll(signed, [...to.map(({ mailKey }) => mailKey), state.mailKey.publicKey])
  return { ...Header.parse(message), body }
}

export async function unseal(contacts: Contacts, body: string): Promise<Signed<Message> | Rejection> {
  const jws = await openWithAny(body, (await contacts.mailKeys()).all)
  return jws ? verify("message", Message, jws).catch(() => "forged" as const) : "unreadable"
}

/** Believes nothing that the relay says of the mail until the sender's signature says the same. */
export function verifyReceived(
  contacts: Contacts,
  mail: SealedDelivery,
  signed: Signed<Message>,
  reader: string | undefined,
): ReceivedMessage | Rejection {
  const { signer, payload: message } = signed
  const { me } = contacts
  const ours = message.sender === me.id
  const { person: addressee, route } = message.to[splitDeliveryId(mail.delivery).slot] ?? {}
  if (!matchesSigned(mail, message) || (addressee !== me.id && !ours)) return "readdressed"

  const sender = contacts.get(message.sender)
  const room = message.room && contacts.rooms.get(message.room.id)
  const wereMembers = (head: Hash): boolean =>
    !!room && memberAt(room, head, message.sender) && memberAt(room, head, me.id)
  if (!sender || !(message.room ? wereMembers(message.room.head) : ours || contacts.everPeer(sender)))
    return "not_a_peer"
  // A room carries posts and handoffs. Questions are for peers.
  if (room && (message.kind === "ask" || message.kind === "invitation")) return "not_a_peer"
  if (!listedAt(sender, message.head, signer)) return "forged"

  return {
    delivery: mail.delivery,
    position: mail.position,
    item: ITEM_KINDS.includes(message.kind) ? (mail.item ?? { state: "open" }) : undefined,
    from: sender.state.handle,
    own: ours && (addressee !== me.id || (reader !== undefined && route?.sentBy === reader)),
    partial: !!room && message.kind !== "answer" && leavesOut(contacts, room, message),
    triggeredBy: ours ? (message.content.movedBy ?? []) : [message.sender],
    room: room && roomAddress(contacts, room.id),
    to: room ? roomAddress(contacts, room.id) : recipientsOf(contacts, message).join(),
    standing: hasDevice(sender.state, signer) ? contacts.standingOf(sender.id, room?.id) : "removed_device",
    intent: mail.intent,
    storedAt: new Date(mail.storedAt),
    openedAt: contacts.relayTime(),
    message,
  }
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

function leavesOut(contacts: Contacts, room: RoomLog, { sender, to, room: named }: Message): boolean {
  const included = new Set([sender, ...to.map(({ person }) => person)])
  return [...room.state.members].some(
    (member) => !included.has(member) && !contacts.isBarred(member) && memberAt(room, named?.head ?? "", member),
  )
}
