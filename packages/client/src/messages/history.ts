import { badInput, RandomId } from "@crosstalk/protocol"
import type { MessageParts } from "./parts.ts"
import type { ReceivedMessage } from "./received.ts"
import { threadOf } from "./submit.ts"

/** Mail is sealed, so each message looked at has to be fetched and opened here. */
const MAX_LOOKED_AT = 2000
const MAX_SEARCH_HITS = 20
const MAX_THREAD_LETTERS = 100

export interface Found {
  /** Newest first. */
  messages: ReceivedMessage[]
  lookedAt: number
  backTo: Date | undefined
  /** Continues the look. Undefined if it reached the beginning. */
  next: number | undefined
}

/** Every ask and handoff that still waits, on us or on someone else. Oldest first. */
export async function openItems({ inbox }: Pick<MessageParts, "inbox">): Promise<ReceivedMessage[]> {
  const messages: ReceivedMessage[] = []
  for await (const received of inbox.history(true)) messages.push(received)
  return messages.reverse()
}

/** Messages that hold every word. */
export function search(parts: Pick<MessageParts, "inbox">, typed: string, before?: number): Promise<Found> {
  const matches = matcher(typed)
  return look(parts, before, MAX_SEARCH_HITS, (received) => matches(`${received.from} ${searchableText(received)}`))
}

/** Gives a test of whether a text holds every typed word, whatever the case or accents. */
export function matcher(typed: string): (text: string) => boolean {
  const words = folded(typed).split(/\s+/).filter(Boolean)
  if (words.length === 0) throw badInput("Give at least one word to search for.")
  return (text) => {
    const haystack = folded(text)
    return words.every((word) => haystack.includes(word))
  }
}

/** `typed` is a thread's name, or the id of any message in it. */
export async function thread(parts: Pick<MessageParts, "inbox">, typed: string, before?: number): Promise<Found> {
  const id = RandomId.safeParse(typed.trim().toLowerCase().replace(/^id=/, "")).data
  const member = id ? await parts.inbox.get(id).catch(() => undefined) : undefined
  const name = folded(member ? threadOf(member.message) : typed).trim()
  const inThread = ({ message }: ReceivedMessage): boolean => message.id === name || folded(threadOf(message)) === name
  return look(parts, before, MAX_THREAD_LETTERS, inThread, name)
}

export function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
}

async function look(
  { inbox }: Pick<MessageParts, "inbox">,
  before: number | undefined,
  most: number,
  wanted: (received: ReceivedMessage) => boolean,
  firstId?: string,
): Promise<Found> {
  const found: Found = { messages: [], lookedAt: 0, backTo: undefined, next: undefined }
  for await (const received of inbox.history(false, before)) {
    if (found.messages.length === most || found.lookedAt === MAX_LOOKED_AT)
      return { ...found, next: received.position + 1 }
    found.lookedAt += 1
    found.backTo = received.storedAt
    if (wanted(received)) found.messages.push(received)
    if (received.message.id === firstId) break
  }
  return found
}

function searchableText({ message }: ReceivedMessage): string {
  const { text, origin, thread, topic, fromAgent, handoff, decision, slices = [] } = message.content
  const labels = [...Object.values(origin), thread, topic, fromAgent, ...slices.map(({ label }) => label)]
  return [text, handoff?.done, handoff?.left, ...(handoff?.files ?? []), decision?.rationale, ...labels].join("\n")
}
