import {
  badInput,
  type DeliveryStatus,
  ENVELOPE_FORMAT,
  type Intent,
  type Landing,
  MAX_LABEL_CHARS,
  MAX_TEXT_BYTES,
  type RandomId,
  Refused,
  randomId,
  type Topic,
} from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { passingOnly } from "../connection/passing.ts"
import { resolveAddress, routeTo } from "./destination.ts"
import { parseMessageId } from "./inbox.ts"
import { seal } from "./letter.ts"

export interface Draft {
  to: string
  text: string
  intent?: Intent
  replyTo?: string
  thread?: string
  topic?: Topic
  fromAgent?: string
}

export type Sent = { id: RandomId; to: string } & (
  | { status: DeliveryStatus; landing: Landing | null | undefined }
  /** `unconfirmed`: the link failed with the envelope on the wire, so the relay may have it. */
  | { status: "queued"; unconfirmed: boolean; cause: string }
)

/** Ends in one of three ways: the relay has it on disk, the outbox has it on disk, or it throws and nobody has it. */
export async function send(client: Client, draft: Draft): Promise<Sent> {
  const { text, intent = "fyi", topic, fromAgent } = draft
  checkSizes(draft)
  const { uplink, outbox, contacts } = client

  // Older mail goes first, and if it cannot, neither does this.
  const offline = await uplink
    .connect()
    .then(outbox.flush)
    .then(() => undefined, passingOnly)
  const destination = await resolveAddress(client, draft.to, offline)
  const replyTo = draft.replyTo && parseMessageId(draft.replyTo)
  const original = replyTo
    ? (client.inbox.recent(replyTo) ?? (await client.inbox.get(replyTo).catch(passingOnly)))
    : undefined
  if (original instanceof Refused)
    throw badInput(
      `Not sent: the message that this answers cannot be looked up. Without reply_to it can be queued. ${original.message}`,
    )
  const answered = original?.message
  const answering = answered?.sender === destination.peer.id ? answered.content.origin : undefined

  const origin = { session: client.session?.name, ...(await client.workspace.place()) }
  const envelope = await seal(contacts, {
    v: ENVELOPE_FORMAT,
    id: randomId(),
    at: Date.now(),
    kind: "message",
    intent,
    replyTo: answered?.id,
    to: [{ person: destination.peer.id, route: await routeTo(client, destination, origin, answering) }],
    content: {
      text,
      origin,
      toSession: destination.session,
      thread: draft.thread ?? answered?.content.thread,
      topic,
      fromAgent,
    },
  })

  const sent = { id: envelope.id, to: destination.address }
  const receipt = offline ?? (await outbox.submit(envelope).catch(passingOnly))
  if (receipt instanceof Refused) {
    outbox.put(envelope)
    return { ...sent, status: "queued", unconfirmed: !offline, cause: receipt.message }
  }
  return { ...sent, status: receipt.recipients[0]?.status ?? "stored", landing: receipt.landings?.[0] }
}

function checkSizes({ text, thread, fromAgent }: Draft): void {
  if (!text.trim()) throw badInput("Not sent: the text is empty.")
  const size = Buffer.byteLength(text)
  if (size > MAX_TEXT_BYTES)
    throw new Refused({ code: "too_large", what: "the text", size, limit: MAX_TEXT_BYTES, unit: "bytes" })
  for (const [what, label = ""] of Object.entries({ "the thread's name": thread, "the agent's name": fromAgent })) {
    if (label.length > MAX_LABEL_CHARS) {
      throw new Refused({ code: "too_large", what, size: label.length, limit: MAX_LABEL_CHARS, unit: "characters" })
    }
  }
}
