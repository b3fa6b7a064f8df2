import {
  ENVELOPE_FORMAT,
  type Envelope,
  type Hash,
  Header,
  MAX_TIPS,
  type Message,
  type MessageFrame,
  type PersonId,
  RELEASE,
  type Recipient,
  Refused,
  sign,
} from "@crosstalk/protocol"
import type { Contacts } from "../identity/contacts.ts"
import { unseal } from "./received.ts"

type Addressee = Omit<Recipient, "mailKey">

/** A message before its format and the heads of its logs are filled in. */
type UnsignedMessage = Omit<Message, "v" | "sender" | "head" | "room"> & { room?: { id: Hash } }

/** Signs, then seals to each recipient's current mail key and to our own. Those who have left the room are dropped. */
export async function seal(
  contacts: Contacts,
  unsigned: Omit<UnsignedMessage, "to"> & { to: Addressee[] },
): Promise<Envelope> {
  const signed = unsigned.to.map((each) => (unsigned.room && !each.route.anchor ? { person: each.person } : each))
  const { message, to, body } = await signAndSeal(contacts, { ...unsigned, to: signed }, unsigned.to)
  return { ...Header.parse({ ...message, to }), body }
}

/** Seals our own envelope to the current keys and roster. A later release may have queued it, so the rest is kept as it is. */
export async function reseal(contacts: Contacts, envelope: Envelope): Promise<Envelope | undefined> {
  const signed = await unseal(contacts, envelope.body)
  if (typeof signed === "string") return undefined
  if (!("payload" in signed) || !Header.shape.v.safeParse(signed.payload.v).success) {
    const needs = "payload" in signed ? signed.payload.release : signed.needs
    throw new Refused({ code: "upgrade_needed", what: "Sending that message", needs })
  }
  const { message, to, body } = await signAndSeal(
    contacts,
    signed.payload as MessageFrame & UnsignedMessage,
    envelope.to,
  )
  return { ...envelope, v: message.v, to, room: message.room, body }
}

/** `addressees` are the same people as the message's `to`, with the routes that the relay is to see. */
async function signAndSeal(
  contacts: Contacts,
  unsigned: UnsignedMessage,
  addressees: Addressee[],
): Promise<{ message: Message; to: Recipient[]; body: string }> {
  const { head, me } = contacts
  const { id: sender, state } = me
  const stopped = contacts.people.stopped.get(sender) ?? contacts.rooms.stopped.get(unsigned.room?.id ?? "")
  if (stopped) throw new Refused({ code: "upgrade_needed", what: "Sending that message", ...stopped })
  if (state.keyExposed) throw new Refused({ code: "key_exposed", name: state.handle })
  const room = unsigned.room && contacts.rooms.get(unsigned.room.id)
  const [roomHead = "", ...merges] = room?.tips.slice(0, MAX_TIPS) ?? []
  const remains = ({ person }: { person: PersonId }): boolean =>
    !unsigned.room || (room?.state.members.has(person) === true && !contacts.isBarred(person))
  const to = addressees
    .filter(remains)
    .map((each) => ({ ...each, mailKey: contacts.sealable(each.person).state.mailKey.publicKey }))
  if (to.length === 0) throw new Refused({ code: "not_member" })
  const several = !room && to.length > 1 && to[0]?.person !== sender
  const message: Message = {
    release: RELEASE,
    ...unsigned,
    v: ENVELOPE_FORMAT,
    content: {
      ...unsigned.content,
      toHandles: several ? to.map(({ person }) => contacts.handleOf(person)) : undefined,
    },
    sender,
    head,
    to: unsigned.to.filter(remains),
    room: room && { ...unsigned.room, id: room.id, head: roomHead, merges: merges.length > 0 ? merges : undefined },
  }
  const mailKeys = [...to.map(({ mailKey }) => mailKey), state.mailKey.publicKey]
  const body = await contacts.messageKeys.seal(await sign("message", message, contacts.device.signing), mailKeys)
  return { message, to, body }
}
