import { isRefused } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { isReturnedWork } from "../work/carried-code.ts"
import { fitOf } from "../work/handed-code.ts"
import type { Letter } from "./letter.ts"

/** Adds what a reader who was not there needs: the question beside an answer, and whether handed code fits here. */
export async function withContext(client: Client, letter: Letter): Promise<Letter> {
  const { kind, replyTo, content } = letter.message
  // Beside an answer of our own would stand another person's words, unmarked.
  if (kind === "answer" && replyTo && !letter.own) {
    const original = await client.inbox.get(replyTo).catch((error: unknown) => {
      if (!isRefused(error, "unknown_message")) throw error
    })
    const fit = isReturnedWork(letter.message) && content.handoff ? await fitOf(client, letter.message) : undefined
    return { ...letter, question: original?.message.content.text, fit }
  }
  const takeable = kind === "handoff" && !letter.own && letter.item?.state === "open"
  return takeable && content.origin.repo ? { ...letter, fit: await fitOf(client, letter.message) } : letter
}
