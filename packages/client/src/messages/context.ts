import { isRefused } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { isReturnedWork } from "../git/carried-code.ts"
import { fitOf } from "./handed-code.ts"
import type { ReceivedMessage } from "./received.ts"

/** Adds what a reader who was not there needs: the question beside an answer, and whether handed code fits here. */
export async function withContext(client: Client, received: ReceivedMessage): Promise<ReceivedMessage> {
  if (received.offline) return received
  const { kind, replyTo, content } = received.message
  // Beside an answer of our own would stand another person's words, unmarked.
  if (kind === "answer" && replyTo && !received.own) {
    const original = await client.inbox.get(replyTo).catch((error: unknown) => {
      if (!isRefused(error, "unknown_message")) throw error
    })
    const fit = isReturnedWork(received.message) && content.handoff ? await fitOf(client, received.message) : undefined
    return { ...received, question: original?.message.content.text, fit }
  }
  const takeable = kind === "handoff" && !received.own && received.item?.state === "open"
  return takeable && content.origin.repo ? { ...received, fit: await fitOf(client, received.message) } : received
}
