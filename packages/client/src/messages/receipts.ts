import { type DeliveryStatus, type Item, type RandomId, type ReadManner, Refused } from "@crosstalk/protocol"
import { parseMessageId } from "../base/ids.ts"
import { catchTransient } from "../connection/transient.ts"
import type { MessageParts } from "./parts.ts"

export interface SentMessage {
  id: RandomId
  kind: string
  at: Date
  state?: Item["state"]
  recipients: (ReadManner & {
    handle: string
    status: DeliveryStatus | "queued" | "unknown"
    reason?: string | Refused
  })[]
}

export interface Receipts {
  /** Newest first. */
  messages: SentMessage[]
  now: Date
  /** Set if the relay could not be asked, so that only the outbox is listed. */
  offline?: Refused
}

/** What became of these messages, or of the most recent. */
export async function receipts(
  { connection, outbox, contacts }: Pick<MessageParts, "connection" | "contacts" | "outbox">,
  ...typedIds: (string | undefined)[]
): Promise<Receipts> {
  const named = typedIds.filter((id) => id !== undefined).map(parseMessageId)
  const ids = named.length > 0 ? named : undefined
  const asked = await connection
    .connect()
    .then(() => connection.request("receipts", { ids }))
    .catch(catchTransient)
  const offline = asked instanceof Refused ? asked : undefined
  const stored = (asked instanceof Refused ? [] : asked.receipts).map(
    ({ id, kind, storedAt, recipients, item }): SentMessage => ({
      id,
      kind,
      state: item?.state,
      at: new Date(storedAt),
      recipients: recipients.map(({ person, reason, ...state }) => ({
        handle: contacts.handleOf(person),
        ...state,
        reason: reason ?? undefined,
      })),
    }),
  )
  const unsent = outbox
    .list()
    .filter(
      ({ envelope }) => (ids?.includes(envelope.id) ?? true) && !stored.some((message) => message.id === envelope.id),
    )
    .map(
      ({ envelope, queuedAt, refusal, refusedWith }): SentMessage => ({
        id: envelope.id,
        kind: envelope.kind,
        at: contacts.relayTime(queuedAt),
        recipients: envelope.to.map(({ person }) => ({
          handle: contacts.handleOf(person),
          status: refusal ? "refused" : "queued",
          reason: refusedWith ? new Refused(refusedWith) : refusal,
        })),
      }),
    )
  const messages = [...unsent.reverse(), ...stored].sort((a, b) => b.at.getTime() - a.at.getTime())
  if (messages.length === 0 && (offline || ids)) throw offline ?? new Refused({ code: "unknown_message" })
  return { messages, offline, now: contacts.relayTime() }
}
