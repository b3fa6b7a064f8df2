import { type Client, folded, type Letter, threadOf } from "@crosstalk/client"
import { outcomesOpenTo, RandomId, SELF } from "@crosstalk/protocol"
import type { LetterView } from "../view.ts"

export function letterView({ contacts }: Client, letter: Letter, unread = false): LetterView {
  const { message, item, position, from, to, room, own, standing, partial, intent } = letter
  const { text, origin, toSession, fromAgent, decision, handoff, thread, slices = [] } = message.content
  const ours = message.sender === contacts.me.id
  const party = room ?? (own ? to : ours ? SELF : from)
  return {
    ...{ id: message.id, kind: message.kind, outcome: message.outcome, at: letter.storedAt.toISOString() },
    ...{ position, from, to, party, own, standing, partial, intent, unread },
    ...{ text, origin, toSession, fromAgent, decision, handoff },
    // A sender chooses the thread's name, so by that alone anyone could write into another's conversation.
    thread: `${party} ${folded(threadOf(message))}`,
    threadName: RandomId.safeParse(thread).success ? undefined : thread,
    relayed: ours && letter.movedBy.length > 0,
    state: item?.state,
    taker: item?.taker ? contacts.handleOf(item.taker) : undefined,
    outcomes: item ? outcomesOpenTo(contacts.me.id, message, item) : [],
    slices: slices.map(({ key, hash, ...described }) => described),
  }
}
