import { isRefused } from "@crosstalk/protocol"
import { isReturnedWork } from "../git/carried-code.ts"
import { fitOf } from "./handed-code.ts"
import type { MessageParts } from "./parts.ts"
import type { ReceivedMessage } from "./received.ts"

/** Adds what a reader who was not there needs: the question beside an answer, and whether handed code fits here. */
export async function withContext(
  parts: Pick<MessageParts, "connection" | "workspace" | "inbox">,
  received: ReceivedMessage,
): Promise<ReceivedMessage> {
  if (received.offline) return received
  const { kind, replyTo, content } = received.message
  // Not for our own answers: the question is another person's text, and would be shown as if it were ours.
  if (kind === "answer" && replyTo && !received.own) {
    const original = await parts.inbox.get(replyTo).catch((error: unknown) => {
      if (!isRefused(error, "unknown_message")) throw error
    })
    const fit = isReturnedWork(received.message) && content.handoff ? await fitOf(parts, received.message) : undefined
    return { ...received, question: original?.message.content.text, fit }
  }
  const takeable = kind === "handoff" && !received.own && received.item?.state === "open"
  return takeable && content.origin.repo ? { ...received, fit: await fitOf(parts, received.message) } : received
}
