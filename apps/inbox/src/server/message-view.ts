import { type Account, folded, type ReceivedMessage, threadOf } from "@crosstalk/client"
import { outcomesOpenTo, RandomId, SELF } from "@crosstalk/protocol"
import type { MessageView } from "../view.ts"

/** What we wrote to a session of ours, from this page or a terminal, is that session's to read. */
export function isOutgoing(account: Account, { own, message }: ReceivedMessage): boolean {
  return own || (message.sender === account.id && !message.content.origin.session)
}

export function messageView(account: Account, received: ReceivedMessage, unread = false): MessageView {
  const { message, item, position, from, to, room, standing, partial, intent } = received
  const { text, origin, toSession, fromAgent, standIn, decision, handoff, thread, slices = [] } = message.content
  const ours = message.sender === account.id
  const own = isOutgoing(account, received)
  const party = room ?? (received.own ? to : ours ? SELF : from)
  return {
    ...{
      id: message.id,
      kind: message.kind,
      outcome: message.outcome,
      at: (received.writtenAt ?? received.storedAt).toISOString(),
    },
    ...{ position, from, to, party, own, standing, partial, intent, unread: unread && !own },
    ...{ text, origin, toSession, fromAgent, standIn, decision, handoff },
    // The sender chooses a thread's name. The party is in the key, so nobody can write into another's conversation.
    thread: `${party} ${folded(threadOf(message))}`,
    threadName: RandomId.safeParse(thread).success ? undefined : thread,
    relayed: ours && received.triggeredBy.length > 0,
    state: item?.state,
    fromLeaver: received.fromLeaver,
    taker: item?.taker ? account.peers.handleOf(item.taker) : undefined,
    outcomes: item ? outcomesOpenTo(account.id, message, item) : [],
    slices: slices.map(({ key, hash, ...described }) => described),
  }
}
