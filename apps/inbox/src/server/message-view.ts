import { type Account, carriedCode, isAnswer, isReturnedWork, type ListedMessage } from "@crosstalk/client"
import { outcomesOpenTo, RandomId, SELF } from "@crosstalk/protocol"
import type { MessageView } from "../view.ts"

export function messageView(account: Account, listed: ListedMessage): MessageView {
  const { message, item, from, to, standing, partial, intent, outgoing, unread, waitsOn, queued } = listed
  const { fromLeaver, storedAt, writtenAt } = listed
  const { id, kind, outcome } = message
  const { text, origin, toSession, fromAgent, standIn, decision, handoff, slices = [] } = message.content
  // A room's handoff stays open after we have declined it, and then no longer waits on us.
  const open = item && waitsOn ? outcomesOpenTo(account.id, message, item) : []
  return {
    ...{ id, kind, outcome, from, to, standing, partial, intent, outgoing, unread, waitsOn, queued, fromLeaver },
    ...{ text, origin, toSession, fromAgent, standIn, decision, handoff },
    at: (writtenAt ?? storedAt).toISOString(),
    arrivedAt: writtenAt && storedAt.toISOString(),
    isAnswer: isAnswer(message),
    relayed: message.sender === account.id && listed.triggeredBy.length > 0,
    state: item?.state,
    taker: item?.taker ? account.peers.handleOf(item.taker) : undefined,
    outcomes: open.filter((each) => !outgoing || each === "withdraw"),
    takeable: !outgoing && (kind === "handoff" ? open.length > 0 && !!carriedCode(message) : isReturnedWork(message)),
    slices: slices.map(({ key, hash, ...described }) => described),
  }
}

/** The other side of its thread: a handle, several, a room, or `me`. */
export function partyOf(account: Account, { room, own, from, to, message }: ListedMessage): string {
  return room ?? (own ? to : message.sender === account.id ? SELF : from)
}

export function threadNameOf({ message }: ListedMessage): string | undefined {
  const { thread } = message.content
  return RandomId.safeParse(thread).success ? undefined : thread
}
