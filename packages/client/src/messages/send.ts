import { badInput, type Intent, type Message, Refused } from "@crosstalk/protocol"
import { parseMessageId } from "../base/ids.ts"
import { catchTransient } from "../connection/transient.ts"
import { buildSlices } from "../git/slices.ts"
import type { Draft } from "./draft.ts"
import { requireText } from "./draft.ts"
import type { MessageParts } from "./parts.ts"
import { resolveAddress } from "./resolve.ts"
import { prepare, reachRelay, type Sent, submit } from "./submit.ts"

export async function send(parts: MessageParts, draft: Draft & { intent?: Intent; replyTo?: string }): Promise<Sent> {
  const { text, thread, topic, fromAgent } = draft
  requireText(text, "the text")
  const offline = await reachRelay(parts)
  const to = await resolveAddress(parts, draft.to, offline)
  const answering = draft.replyTo ? await messageAnswered(parts, draft.replyTo) : undefined
  const { folder = parts.workspace.folder } = draft
  const attachments = await buildSlices(folder, draft.slices)
  const intent = draft.intent ?? (to.own ? "question" : "fyi")
  const content = { text, thread: thread?.trim() || undefined, topic, fromAgent }
  return submit(
    parts,
    await prepare(parts, { kind: "message", intent, to, answering, content, attachments, folder }, draft.override),
    offline,
  )
}

async function messageAnswered({ inbox }: Pick<MessageParts, "inbox">, typedId: string): Promise<Message> {
  const received = inbox.recent(parseMessageId(typedId)) ?? (await inbox.get(typedId).catch(catchTransient))
  if (!(received instanceof Refused)) return received.message
  throw badInput(
    `Not sent: the message that this answers cannot be looked up. Without reply_to it can be queued. ${received.message}`,
  )
}
