import type { Params } from "@crosstalk/protocol"
import type { HistoryFile } from "./history-file.ts"

/** What lists and counts need of a message. It is in a narrow table of its own, so that they read no text. */
export interface Outline {
  /** The same for the messages of one thread with one person or room. */
  conversation: string
  room: string | undefined
  outgoing: boolean
  /** A plain message that expects a reply. */
  question: boolean
  /** The message that an incoming one replies to. */
  answers: string | undefined
  decision: boolean
  supersedes: string | undefined
}

export type PendingState = Params<"pending">["state"]
export type Shelf = "all" | "unread" | "onMe" | "onThem"

/** `last` is the position of its newest message. */
export interface Listed {
  conversation: string
  last: number
}

const relist = (row: "new" | "old"): string => `
  delete from conversations where conversation = ${row}.conversation;
  insert into conversations select position, conversation, room from outlines
  where conversation = ${row}.conversation order by position desc limit 1;`

export const OUTLINE_SCHEMA = [
  `create table if not exists outlines (
    position integer primary key, stored_at integer not null, conversation text not null, room text,
    outgoing integer not null, question integer not null, decision integer not null, supersedes text, state text,
    answers text)`,
  "create index if not exists by_conversation on outlines (conversation)",
  "create index if not exists own_questions on outlines (stored_at) where outgoing and question",
  "create index if not exists replies on outlines (answers) where answers is not null",
  "create index if not exists decisions on outlines (position) where decision",
  "create index if not exists successors on outlines (supersedes) where supersedes is not null",
  "create index if not exists movable on outlines (position) where state in ('open', 'accepted', 'unknown')",
  "create table if not exists conversations (last integer primary key, conversation text not null unique, room text)",
  "create index if not exists by_room on conversations (room) where room is not null",
  // As the relay last reported it. A position may be here before its message has been copied.
  "create table if not exists pending (state text, position integer, primary key (state, position)) without rowid",
  `create trigger if not exists outlined after insert on outlines begin ${relist("new")} end`,
  `create trigger if not exists unlisted after delete on outlines begin ${relist("old")} end`,
  "create trigger if not exists removed after delete on messages begin delete from outlines where position = old.position; end",
]

const pendingAs = (states: string): string =>
  `select conversation, position, room from pending cross join outlines using (position) where pending.state in (${states})`
const UNREAD = `${pendingAs("'unread'")} and not outgoing`
const ITEMS = pendingAs("'open', 'accepted'")
/** Nothing closes a question that was answered elsewhere, so one's own stops waiting after a week. */
const OWN_QUESTIONS = `
  select conversation, position, room from outlines asked indexed by own_questions
  where outgoing and question and stored_at > unixepoch('now', '-7 days') * 1000 and not exists (
    select 1 from outlines where conversation = asked.conversation and position > asked.position and not outgoing)
  -- Each reply to a question to several is in its writer's own conversation.
  and not exists (select 1 from outlines where answers = (select id from messages where position = asked.position))`

/** The messages that put their conversation on each shelf. */
const SHELVES = {
  unread: UNREAD,
  onMe: `${ITEMS} and not outgoing union all ${UNREAD} and question`,
  onThem: `${ITEMS} and outgoing union all ${OWN_QUESTIONS}`,
}

/** The copy as conversations, with what is unread and what waits. Call each method inside `file.read` or `file.write`. */
export class Outlines {
  readonly #file: HistoryFile

  constructor(file: HistoryFile) {
    this.#file = file
  }

  put(position: number, storedAt: number, outline: Outline, state: string | undefined): void {
    const { conversation, room, outgoing, question, decision, supersedes, answers } = outline
    this.#file.all(
      "insert into outlines values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      ...[position, storedAt, conversation, room, +outgoing, +question, +decision, supersedes, state, answers],
    )
  }

  setState(position: number, state: string | undefined): void {
    this.#file.all("update outlines set state = ? where position = ?", state, position)
  }

  pending(state: PendingState): number[] {
    const [row] = this.#file.all<{ list: string }>(
      "select json_group_array(position) as list from pending where state = ?",
      state,
    )
    return JSON.parse(row?.list ?? "[]")
  }

  changePending(state: PendingState, added: number[], removed: number[]): void {
    const file = this.#file
    file.all("insert or ignore into pending select ?, value from json_each(?)", state, JSON.stringify(added))
    const among = "position in (select value from json_each(?))"
    file.all(`delete from pending where state = ? and ${among}`, state, JSON.stringify(removed))
  }

  /** Asks and handoffs that could still move, and whose copied state is not the one that `pending` has for them. */
  unconfirmedItems(): number[] {
    return this.#numbers(`
      select position as n from outlines indexed by movable where state in ('open', 'accepted', 'unknown')
      and not exists (select 1 from pending where pending.state = outlines.state and position = outlines.position)`)
  }

  lacksAny(positions: number[]): boolean {
    const sql =
      "select 1 as n from json_each(?) where not exists (select 1 from messages where position = value) limit 1"
    return this.#numbers(sql, JSON.stringify(positions)).length > 0
  }

  unopenedUnread(): number[] {
    return this.#numbers(`
      select position as n from messages indexed by unopened where tried is not null
      and exists (select 1 from pending where state = 'unread' and position = messages.position)`)
  }

  /** Newest first. */
  conversations(shelf: Shelf, room: string | undefined, limit: number): Listed[] {
    const conditions = [
      room === undefined ? "?1 is null" : "room = ?1",
      ...(shelf === "all" ? [] : [`conversation in (select conversation from (${SHELVES[shelf]}))`]),
    ]
    const sql = `select conversation, last from conversations where ${conditions.join(" and ")} order by last desc limit ?2`
    return this.#file.all(sql, room, limit)
  }

  countConversations(shelf: "onMe" | "onThem"): number {
    return this.#numbers(`select count(distinct conversation) as n from (${SHELVES[shelf]})`)[0] ?? 0
  }

  /** Direct mail has no room. */
  countUnread(): { room: string | null; count: number }[] {
    return this.#file.all(`select room, count(*) as count from (${UNREAD}) group by room`)
  }

  /** The messages on a shelf, oldest first: those of these conversations, or else all. */
  shelved(
    shelf: keyof typeof SHELVES,
    conversations?: string[],
  ): { conversation: string; position: number; room: string | null }[] {
    const among = "?1 is null or conversation in (select value from json_each(?1))"
    const sql = `select * from (${SHELVES[shelf]}) where ${among} order by position`
    return this.#file.all(sql, conversations && JSON.stringify(conversations))
  }

  /** The nearest positions of a conversation on one side of `from`, nearest first, and how many there are in all. */
  beside(conversation: string, side: "<" | ">", from: number, limit: number): { positions: number[]; count: number } {
    const rows = `from outlines where conversation = ? and position ${side} ?`
    const order = side === "<" ? "desc" : "asc"
    return {
      positions: this.#numbers(
        `select position as n ${rows} order by position ${order} limit ?`,
        conversation,
        from,
        limit,
      ),
      count: this.#numbers(`select count(*) as n ${rows}`, conversation, from)[0] ?? 0,
    }
  }

  /** Newest first. */
  decisions(limit: number): number[] {
    return this.#numbers("select position as n from outlines where decision order by position desc limit ?", limit)
  }

  successorOf(id: string): number | undefined {
    return this.#numbers(
      "select position as n from outlines where supersedes = ? order by position desc limit 1",
      id,
    )[0]
  }

  #numbers(sql: string, ...values: (string | number)[]): number[] {
    return this.#file.all<{ n: number }>(sql, ...values).map(({ n }) => n)
  }
}
