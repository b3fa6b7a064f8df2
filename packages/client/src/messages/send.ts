import { badInput, type Intent, type Message, Refused, type Topic } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { catchTransient } from "../connection/transient.ts"
import { buildSlices, type SliceRequest } from "../git/slices.ts"
import { resolveAddress } from "./destination.ts"
import { parseMessageId } from "./inbox.ts"
import { type Override, prepare, reachRelay, type Sent, submit } from "./submit.ts"

/** What the sending verbs have in common. */
export interface Draft {
  to: string
  text: string
  slices?: SliceRequest[]
  /** The checkout that it is about, if not the one that the client works in. */
  folder?: string
  thread?: string
  topic?: Topic
  fromAgent?: string
  override?: Override
}

export async function send(client: Client, draft: Draft & { intent?: Intent; replyTo?: string }): Promise<Sent> {
  const { text, thread, topic, fromAgent } = draft
  requireText(text, "the text")
  const offline = await reachRelay(client)
  const to = await resolveAddress(client, draft.to, offline)
  const answering = draft.replyTo ? await messageAnswered(client, draft.replyTo) : undefined
  const { folder = client.workspace.folder } = draft
  const attachments = await buildSlices(folder, draft.slices)
  const intent = draft.intent ?? (to.own ? "question" : "fyi")
  const content = { text, thread: thread?.trim() || undefined, topic, fromAgent }
  return submit(
    client,
    await prepare(client, { kind: "message", intent, to, answering, content, attachments, folder }, draft.override),
    offline,
  )
}

export function requireText(text: string, what: string): void {
  if (!text.trim()) throw badInput(`Not sent: ${what} is empty.`)
}

async function messageAnswered({ inbox }: Client, typedId: string): Promise<Message> {
  const received = inbox.recent(parseMessageId(typedId)) ?? (await inbox.get(typedId).catch(catchTransient))
  if (!(received instanceof Refused)) return received.message
  throw badInput(
    `Not sent: the message that this answers cannot be looked up. Without reply_to it can be queued. ${received.message}`,
  )
}
