import { setImmediate as yieldToEventLoop } from "node:timers/promises"
import { MAX_PAGE_DELIVERIES, type RandomId, type Result, SECOND_MS } from "@crosstalk/protocol"
import type { Requester } from "../connection/socket.ts"
import type { Contacts } from "../identity/contacts.ts"
import type { Filter, HistoryTables, Scope, StoredMessage } from "../store/history.ts"
import { END, type Range } from "../store/history-gaps.ts"
import { HistorySync } from "./history-sync.ts"
import { isReceived, type ReceivedMessage, verifyReceived } from "./received.ts"

/** Well inside the time that a host gives a tool. */
const TIME_LIMIT_MS = 20 * SECOND_MS

export interface Query extends Filter {
  limit: number
  before?: number
  /** Copies all that is missing, even once it has its hits. */
  whole?: boolean
  /** Called with the number of messages covered so far. A query with this callback has no time limit. */
  onProgress?(count: number): void
}

export interface Found {
  /** Newest first. */
  messages: ReceivedMessage[]
  lookedAt: number
  backTo: Date | undefined
  /** The cursor for the next page. Undefined if the query reached the oldest message. */
  next: number | undefined
  /** The relay was away, so newer mail and states may be missing. Older mail is missing too if it is `partial`. */
  offline?: "whole" | "partial"
  /** It stopped at its time limit. */
  timedOut?: boolean
  /** How many of those looked at could not be opened, and so were not searched. */
  unopened?: number
}

export function deadlineOf({ onProgress }: Query): number {
  return onProgress ? Number.POSITIVE_INFINITY : performance.now() + TIME_LIMIT_MS
}

/** The sender's standing and all names come from the logs as they are now. */
export function receivedFrom(
  contacts: Contacts,
  { mail, signed }: StoredMessage,
  reader?: RandomId,
): ReceivedMessage | undefined {
  const received = signed && verifyReceived(contacts, mail, signed, reader)
  return received && isReceived(received) ? received : undefined
}

/** One query on the local copy of history. */
export class HistoryLook {
  readonly #tables: HistoryTables
  readonly #contacts: Contacts
  readonly #reader: RandomId | undefined
  readonly #query: Query

  constructor(tables: HistoryTables, contacts: Contacts, reader: RandomId | undefined, query: Query) {
    this.#tables = tables
    this.#contacts = contacts
    this.#reader = reader
    this.#query = query
  }

  /** Copies as much as the query needs, newest first. `tally` has the relay's current time and retention. */
  async online(relay: Requester, tally: Result<"mail.tally">, deadline: number): Promise<Found> {
    const tables = this.#tables
    const { file } = tables
    const { retentionMs } = tally
    const since = tally.now - retentionMs
    const inTime = (): boolean => performance.now() < deadline
    const sync = new HistorySync(tables, relay, this.#contacts)
    const gaps = async (): Promise<Range[]> => (await file.read(() => tables.progress())).gaps

    if ((await file.read(() => tables.progress())).retentionMs !== retentionMs)
      await file.write(() => tables.advance(() => ({ retentionMs, comparedAt: 0 })))
    await this.#prune(since, deadline)
    for (let done = false; !done; ) done = await sync.copyPage((await gaps())[0] as Range)

    for (let compared = false; ; ) {
      while (inTime() && (await sync.retryUnopened()));
      const [newest, ...older] = await gaps()
      const before = Math.min(this.#query.before ?? END, (newest as Range).after + 1)
      const gap = older.find(({ after }) => after < before - 1)
      const scope = { after: gap ? Math.min(gap.before, before) - 1 : 0, before, since }
      const hits = await file.read(() => tables.find(this.#query, scope, this.#query.limit))
      const needsMore = gap !== undefined && (this.#query.whole || !this.#isComplete(hits))
      if (needsMore && inTime()) {
        this.#query.onProgress?.(await file.read(() => tables.count(scope)))
        await sync.copyPage(gap)
      } else if (compared || (await sync.compare(scope, tally))) {
        const current = await sync.withCurrentStates(hits)
        // Another process may have stored mail from someone whose log this one has yet to fetch.
        if (current.some((stored) => !this.#received(stored))) await this.#contacts.sync()
        return { ...(await this.#found(current, scope, gap !== undefined, hits)), ...(needsMore && { timedOut: true }) }
      } else compared = true
    }
  }

  /** Undefined if nothing was ever copied. */
  async offline(): Promise<Found | undefined> {
    const tables = this.#tables
    const { gaps, retentionMs } = await tables.file.read(() => tables.progress())
    if (retentionMs === undefined) return undefined
    const since = this.#contacts.relayTime().getTime() - retentionMs
    await this.#prune(since, performance.now() + SECOND_MS)
    const scope = { after: 0, before: this.#query.before ?? END, since }
    const hits = await tables.file.read(() => tables.find(this.#query, scope, this.#query.limit))
    const found = await this.#found(hits, scope, false, hits)
    const messages = found.messages.map((received) => ({ ...received, offline: true }))
    return { ...found, messages, offline: gaps.length > 1 ? "partial" : "whole" }
  }

  #isComplete(hits: StoredMessage[]): boolean {
    return hits.length === this.#query.limit || this.#reachesRoot(hits)
  }

  #reachesRoot(hits: StoredMessage[]): boolean {
    return hits.some(({ signed }) => signed?.payload.id === this.#query.thread)
  }

  /** `hits` is what the index gave, and `shown` what is left of that. */
  #found(shown: StoredMessage[], scope: Scope, hasGapBelow: boolean, hits: StoredMessage[]): Promise<Found> {
    const tables = this.#tables
    const messages = shown.flatMap((stored) => this.#received(stored) ?? [])
    const last = this.#isComplete(hits) ? hits.at(-1)?.mail.position : undefined
    const looked = { ...scope, after: last === undefined ? scope.after : last - 1 }
    return tables.file.read(() => {
      const backTo = tables.oldestTime(looked)
      const hasEarlier = hasGapBelow || tables.oldestTime({ ...scope, before: looked.after + 1 }) !== undefined
      return {
        messages,
        lookedAt: tables.count(looked),
        backTo: backTo === undefined ? undefined : new Date(backTo),
        next: hasEarlier && !this.#reachesRoot(hits) ? looked.after + 1 : undefined,
        unopened: tables.countUnopened(looked),
      }
    })
  }

  #received(stored: StoredMessage): ReceivedMessage | undefined {
    return receivedFrom(this.#contacts, stored, this.#reader)
  }

  /** Deletes expired messages until the deadline. Queries skip any that remain, and the next run deletes them. */
  async #prune(since: number, deadline: number): Promise<void> {
    const tables = this.#tables
    for (; performance.now() < deadline; await yieldToEventLoop()) {
      const expired = await tables.file.read(() => tables.storedBefore(since, MAX_PAGE_DELIVERIES))
      if (expired.length === 0) return
      await tables.file.write(() => tables.remove(expired.reverse()))
    }
  }
}
