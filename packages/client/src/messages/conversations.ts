import { deliveryId, groupBy, type RandomId } from "@crosstalk/protocol"
import type { HistoryTables, StoredMessage } from "../store/history.ts"
import { END } from "../store/history-gaps.ts"
import type { Outline, Shelf } from "../store/history-outlines.ts"
import { receivedFrom } from "./history-look.ts"
import { outlineOf } from "./outline.ts"
import type { MessageParts } from "./parts.ts"
import { type ReceivedMessage, unseal } from "./received.ts"
import { searchWords } from "./search-text.ts"

/** A message with its place in the inbox. */
export interface ListedMessage extends ReceivedMessage, Pick<Outline, "conversation" | "outgoing"> {
  unread: boolean
  waitsOn?: "me" | "them"
  /** It is still in the outbox. */
  queued?: boolean
}

export interface ConversationSummary {
  first: ListedMessage
  last: ListedMessage
  /** What it is about now: the first message that waits, or else the first of all. */
  lead: ListedMessage
  count: number
  unread: boolean
}

/** A run of a conversation's messages around `anchor`, oldest first, and how many lie on each side of it. */
export interface ConversationPage {
  anchor: RandomId
  messages: ListedMessage[]
  earlier: number
  later: number
  first: ListedMessage
  last: ListedMessage
  /** Its asks and handoffs that wait on this person, wherever they are in it. */
  items: ListedMessage[]
  unread: number
}

export interface Counts {
  /** Messages, in all and by room. */
  unread: number
  unreadIn: Record<string, number>
  /** Conversations. */
  onMe: number
  onThem: number
  /** The position of the newest message that was counted. */
  upTo: number
}

type Parts = Pick<MessageParts, "contacts" | "history" | "inbox" | "outbox">

/** The copy of history as an inbox. It asks the relay nothing, so it is as current as a `HistoryFollower` keeps it. */
export class Conversations {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  counts(): Promise<Counts> {
    return this.#read(({ outlines }) => {
      const unread = outlines.countUnread()
      return {
        unread: unread.reduce((sum, { count }) => sum + count, 0),
        unreadIn: Object.fromEntries(unread.flatMap(({ room, count }) => (room ? [[room, count]] : []))),
        onMe: outlines.countConversations("onMe"),
        onThem: outlines.countConversations("onThem"),
        upTo: outlines.conversations("all", undefined, 1)[0]?.last ?? 0,
      }
    })
  }

  /** Newest first. */
  list(shelf: Shelf, room: string | undefined, limit: number): Promise<ConversationSummary[]> {
    return this.#read((tables) => {
      const listed = tables.outlines.conversations(shelf, room, limit)
      const places = placesIn(
        tables,
        listed.map(({ conversation }) => conversation),
      )
      return listed.flatMap(({ conversation, last: newest }) => {
        const { unread, onMe, onThem } = places(conversation)
        const { positions, count } = tables.outlines.beside(conversation, ">", 0, 1)
        const [oldest = newest] = positions
        const waiting = (shelf === "onThem" ? onThem[0] : (onMe[0] ?? onThem[0])) ?? oldest
        const found = this.#listed(tables, tables.at([...new Set([oldest, newest, waiting])]), places)
        const [first, last, lead] = [oldest, newest, waiting].map((at) => found.find(({ position }) => position === at))
        return first && last && lead ? { first, last, lead, count, unread: unread.length > 0 } : []
      })
    })
  }

  /** With no `anchor`, it is the first message that waits on this person or is unread, or else the last. */
  page(
    conversation: string,
    anchor: RandomId | undefined,
    before: number,
    after: number,
  ): Promise<ConversationPage | undefined> {
    return this.#read((tables) => {
      const { outlines } = tables
      const places = placesIn(tables, [conversation])
      const { unread, onMe } = places(conversation)
      const listed = (positions: number[]) => this.#listed(tables, tables.at(positions), places)
      const [first] = listed(outlines.beside(conversation, ">", 0, 1).positions)
      const [last] = listed(outlines.beside(conversation, "<", END, 1).positions)
      if (!first || !last) return undefined
      const at = (anchor && tables.get(anchor)?.mail.position) || (onMe[0] ?? unread[0] ?? last.position)
      const earlier = outlines.beside(conversation, "<", at, before)
      const later = outlines.beside(conversation, ">", at - 1, after + 1)
      const messages = listed([...earlier.positions.reverse(), ...later.positions])
      const items = new Set([...outlines.pending("open"), ...outlines.pending("accepted")])
      return {
        ...{ messages, first, last, unread: unread.length },
        anchor: (messages.find(({ position }) => position === at) ?? last).message.id,
        earlier: earlier.count - earlier.positions.length,
        later: later.count - later.positions.length,
        items: listed(onMe.filter((position) => items.has(position))),
      }
    })
  }

  /** The messages that hold every word, newest first. */
  search(typed: string, limit: number): Promise<ListedMessage[]> {
    const everything = { after: 0, before: END, since: 0 }
    const words = searchWords(typed)
    return this.#read((tables) => this.#listed(tables, tables.find({ words }, everything, limit)))
  }

  /** Newest first. */
  decisions(limit: number): Promise<ListedMessage[]> {
    return this.#read((tables) => this.#listed(tables, tables.at(tables.outlines.decisions(limit))))
  }

  /** Leaves out those that are not in the copy. */
  find(ids: RandomId[]): Promise<ListedMessage[]> {
    return this.#read((tables) =>
      this.#listed(
        tables,
        ids.flatMap((id) => tables.get(id) ?? []),
      ),
    )
  }

  /** The decisions that replace these. */
  successors(ids: RandomId[]): Promise<ListedMessage[]> {
    return this.#read((tables) =>
      this.#listed(tables, tables.at(ids.flatMap((id) => tables.outlines.successorOf(id) ?? []))),
    )
  }

  /** What is in the outbox, refused or not, oldest first. */
  async queued(): Promise<ListedMessage[]> {
    const { contacts, outbox } = this.#parts
    const opened = outbox.list().map(async ({ envelope, queuedAt }): Promise<ListedMessage[]> => {
      const { id, kind, intent, outcome, replyTo, room, body } = envelope
      const signed = await unseal(contacts, body)
      const place = { delivery: deliveryId(id, 0), position: END, storedAt: contacts.relayTime(queuedAt).getTime() }
      const mail = { ...place, sender: contacts.me.id, kind, intent, outcome, replyTo, room: room?.id, body }
      const received =
        typeof signed === "object" && "payload" in signed && receivedFrom(contacts, { mail, signed } as StoredMessage)
      if (!received) return []
      const { conversation } = outlineOf(contacts.me.id, received)
      return [{ ...received, conversation, outgoing: true, unread: false, queued: true }]
    })
    return (await Promise.all(opened)).flat()
  }

  /** Marks the unread mail up to a position, so that what arrives meanwhile stays unread. Gives how many messages. */
  async markRead({
    upTo,
    conversation,
    room,
  }: {
    upTo: number
    conversation?: string
    room?: string
  }): Promise<number> {
    const { contacts, inbox } = this.#parts
    const stored = await this.#read((tables) => {
      const unread = tables.outlines.shelved("unread", conversation ? [conversation] : undefined)
      const wanted = unread.filter((each) => each.position <= upTo && (!room || each.room === room))
      return tables.at(wanted.map(({ position }) => position))
    })
    // A message to all of one's own sessions has a delivery for each.
    await inbox.consume(
      stored.flatMap(({ mail, signed }) =>
        signed && mail.sender === contacts.me.id
          ? signed.payload.to.flatMap(({ person }, slot) =>
              person === mail.sender ? deliveryId(signed.payload.id, slot) : [],
            )
          : mail.delivery,
      ),
    )
    return stored.length
  }

  #read<Value>(work: (tables: HistoryTables) => Value): Promise<Value> {
    return this.#parts.history.use((tables) => tables.file.read(() => work(tables)))
  }

  #listed(tables: HistoryTables, stored: StoredMessage[], known?: Places): ListedMessage[] {
    const { contacts } = this.#parts
    const opened = stored
      .flatMap((each) => receivedFrom(contacts, each) ?? [])
      .map((received) => ({ received, ...outlineOf(contacts.me.id, received) }))
    const places =
      known ??
      placesIn(
        tables,
        opened.map(({ conversation }) => conversation),
      )
    return opened.map(({ received, conversation, outgoing }) => {
      const { position } = received
      const { unread, onMe, onThem } = places(conversation)
      return {
        ...{ ...received, conversation, outgoing, unread: unread.includes(position) },
        waitsOn: onMe.includes(position) ? "me" : onThem.includes(position) ? "them" : undefined,
      }
    })
  }
}

/** The positions that a conversation has on each shelf, oldest first. */
type Places = (conversation: string) => Record<Exclude<Shelf, "all">, number[]>

function placesIn({ outlines }: HistoryTables, conversations: string[]): Places {
  const on = (shelf: Exclude<Shelf, "all">) => {
    const groups = groupBy(outlines.shelved(shelf, conversations), ({ conversation }) => conversation)
    return new Map([...groups].map(([conversation, rows]) => [conversation, rows.map(({ position }) => position)]))
  }
  const [unread, onMe, onThem] = [on("unread"), on("onMe"), on("onThem")]
  return (key) => ({ unread: unread.get(key) ?? [], onMe: onMe.get(key) ?? [], onThem: onThem.get(key) ?? [] })
}
