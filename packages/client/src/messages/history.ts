import { RandomId } from "@crosstalk/protocol"
import type { Found, Query } from "./history-look.ts"
import type { MessageParts } from "./parts.ts"
import type { ReceivedMessage } from "./received.ts"
import { folded, searchWords, threadKey } from "./search-text.ts"

const MAX_SEARCH_HITS = 20
const MAX_THREAD_MESSAGES = 100

/** Every ask and handoff that still waits, on us or on someone else. Oldest first. */
export async function openItems({ inbox }: Pick<MessageParts, "inbox">): Promise<ReceivedMessage[]> {
  const messages: ReceivedMessage[] = []
  for await (const received of inbox.history(true)) messages.push(received)
  return messages.reverse()
}

/** Messages that hold every word. */
export async function search(
  { history }: Pick<MessageParts, "history">,
  typed: string,
  before?: number,
  onProgress?: Query["onProgress"],
): Promise<Found> {
  return history.find({ words: searchWords(typed), limit: MAX_SEARCH_HITS, before, onProgress })
}

/** `typed` is a thread's name, or the id of any message in it. */
export async function thread(
  { history }: Pick<MessageParts, "history">,
  typed: string,
  before?: number,
  onProgress?: Query["onProgress"],
): Promise<Found> {
  const id = RandomId.safeParse(typed.trim().toLowerCase().replace(/^id=/, "")).data
  const member = id && (await history.message(id))
  const name = member ? threadKey(member) : folded(typed).trim()
  return history.find({ thread: name, limit: MAX_THREAD_MESSAGES, before, onProgress })
}
