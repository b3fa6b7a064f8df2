import {
  arePaired,
  type DeliveryId,
  type Envelope,
  everPaired,
  Header,
  hasDevice,
  type Intent,
  ITEM_KINDS,
  type Item,
  listedAt,
  type Mail,
  Message,
  matchesSigned,
  Refused,
  type Rejection,
  type Signed,
  sign,
  splitDeliveryId,
  verify,
} from "@crosstalk/protocol"
import type { Contacts } from "../identity/contacts.ts"
import { openWithAny, sealToAll } from "../identity/sealing.ts"
import type { Fit } from "../work/handed-code.ts"

/** Only a `peer`'s mail may wake anyone. The others can still be read, and are marked. */
export type Standing = "self" | "peer" | "former_peer" | "removed_device"

/** A delivery that has been opened and verified. */
export interface Letter {
  delivery: DeliveryId
  position: number
  from: string
  to: string
  standing: Standing
  /** As it lands, which may be lower than the sender asked. */
  intent: Intent
  storedAt: Date
  message: Message
  /** The state of an ask or a handoff, as the relay has it. */
  item?: Item
  /** For an answer: the text of what it answers. */
  question?: string
  fit?: Fit
}

/** A message before its recipients' keys and the sender's head are filled in. */
export type Unsealed = Omit<Message, "sender" | "head" | "to"> & { to: Omit<Message["to"][number], "mailKey">[] }

/** Signs, then seals to each recipient's current mail key and to our own. */
export async function seal(contacts: Contacts, unsealed: Unsealed): Promise<Envelope> {
  const { id: sender, head, state } = contacts.me
  const to = unsealed.to.map(({ person, route }) => ({
    person,
    route,
    mailKey: contacts.unforked(person).state.mailKey.publicKey,
  }))
  const message: Message = { ...unsealed, sender, head, to }
  const signed = await sign("message", message, contacts.device.signing)
  const body = await sealToAll(signed, [...to.map(({ mailKey }) => mailKey), state.mailKey.publicKey]).catch(() => {
    throw new Refused({ code: "unusable_key" })
  })
  return { ...Header.parse(message), body }
}

export async function unseal(contacts: Contacts, body: string): Promise<Signed<Message> | Rejection> {
  const jws = await openWithAny(body, (await contacts.mailKeys()).all)
  return jws ? verify("message", Message, jws).catch(() => "forged" as const) : "unreadable"
}

/** Believes nothing that the relay says of the mail until the sender's signature says the same. */
export async function open(contacts: Contacts, mail: Mail): Promise<Letter | Rejection> {
  const signed = await unseal(contacts, mail.body)
  if (typeof signed === "string") return signed
  const { signer, payload: message } = signed
  const { me } = contacts
  const own = message.sender === me.id
  const addressee = message.to[splitDeliveryId(mail.delivery).slot]?.person
  if (!matchesSigned(mail, message) || (addressee !== me.id && !own)) return "readdressed"

  const sender = contacts.get(message.sender)
  if (!sender || !(own || everPaired(me, sender)) || message.room) return "not_a_peer"
  if (!listedAt(sender, message.head, signer)) return "forged"

  const relation = own ? "self" : arePaired(me, sender) ? "peer" : "former_peer"
  return {
    delivery: mail.delivery,
    position: mail.position,
    item: ITEM_KINDS.includes(message.kind) ? (mail.item ?? { state: "open" }) : undefined,
    from: sender.state.handle,
    to: message.to.map(({ person }) => contacts.handleOf(person)).join(),
    standing: hasDevice(sender.state, signer) ? relation : "removed_device",
    intent: mail.intent,
    storedAt: new Date(mail.storedAt),
    message,
  }
}
