import { type Account, DECISIONS, type ListedMessage } from "@crosstalk/client"
import type { Target, Thread } from "../view.ts"
import { filedDecisions, filedKey, filedView, isFiledKey, withLinks } from "./decisions.ts"
import { messageView, partyOf, threadNameOf } from "./message-view.ts"

const NO_MORE = { earlier: 0, later: 0, items: [], unread: 0, upTo: 0 }

/** `before` and `after` are how many messages to give on each side of the target. Undefined if there is no such thread. */
export async function threadAt(
  account: Account,
  { key, at }: Target,
  before: number,
  after: number,
): Promise<Thread | undefined> {
  if (isFiledKey(key)) return filedThread(account, key)
  const { conversations } = account.messages
  const [page, outbox] = await Promise.all([conversations.page(key, at, before, after), conversations.queued()])
  const stored = new Set(page?.messages.map(({ message }) => message.id))
  const queued = outbox.filter(({ conversation, message }) => conversation === key && !stored.has(message.id))
  const first = page?.first ?? queued[0]
  if (!first) return undefined
  const view = (listed: ListedMessage) => messageView(account, listed)
  const { anchor, earlier, later, items, unread } = page ?? { ...NO_MORE, anchor: first.message.id }
  const shown = page?.messages ?? []
  const isAnswered = (item: ListedMessage): boolean =>
    queued.some(({ message }) => message.kind === "answer" && message.replyTo === item.message.id)
  // Following their latest message brings a reply to the session that wrote it. A reply marks that one read, so it must be on show.
  const followed = shown.findLast(({ outgoing }) => !outgoing) ?? shown.at(-1)
  return {
    ...{ anchor, earlier, later, unread, party: partyOf(account, first), name: threadNameOf(first) },
    opening: first.message.content.text,
    messages: await withLinks(account, [...shown, ...queued].map(view)),
    items: items.filter((item) => !isAnswered(item)).map(view),
    replyTo: followed && isReachable(account, followed) ? followed.message.id : undefined,
    upTo: page?.last.position ?? 0,
  }
}

function isReachable({ id, peers, rooms }: Account, { message }: ListedMessage): boolean {
  if (message.room) return rooms.known().some((room) => room.id === message.room?.id && !room.pending)
  const others = message.sender === id ? message.to.map(({ person }) => person) : [message.sender]
  return others.some((person) => person === id || peers.has(person))
}

async function filedThread(account: Account, key: string): Promise<Thread | undefined> {
  const entry = (await filedDecisions(account)).hits.find((each) => filedKey(each) === key)
  if (!entry) return undefined
  const view = filedView(entry)
  return {
    ...NO_MORE,
    party: DECISIONS,
    opening: entry.text,
    anchor: view.id,
    messages: await withLinks(account, [view]),
  }
}
