import { setTimeout as pause, setImmediate as yieldToEventLoop } from "node:timers/promises"
import {
  chunks,
  DAY_MS,
  MAX_PAGE_DELIVERIES,
  MINUTE_MS,
  MOVES,
  type Result,
  SECOND_MS,
  type SealedDelivery,
} from "@crosstalk/protocol"
import type { Requester } from "../connection/socket.ts"
import { tolerating } from "../connection/transient.ts"
import type { Contacts } from "../identity/contacts.ts"
import type { HistoryTables, NewRow, Progress, StoredMessage } from "../store/history.ts"
import { END, holdsAny, type Range, withoutRange, withRange } from "../store/history-gaps.ts"
import { indexTerms } from "../store/history-terms.ts"
import { outlineOf } from "./outline.ts"
import { isReceived, unseal, verifyReceived } from "./received.ts"
import { searchableText, threadKey } from "./search-text.ts"

const OPENED_AT_ONCE = 32
const REQUESTS_AT_ONCE = 16
/** A state that only a later release knows may change too. */
const MOVABLE = new Set<string | undefined>([
  ...Object.values(MOVES).flatMap((moves) => moves.map(({ from }) => from)),
  "unknown",
])
/** A process that dies or freezes while it copies a page holds up the others for this long. */
const CLAIM_MS = 3 * SECOND_MS
const CLAIM_POLL_MS = 50
/** Indexing blocks the event loop, so a page of long texts is written in several transactions. */
const WRITE_MS = 15
/** Decrypting so few messages costs less than the write that would claim their page. */
const TOO_FEW_TO_CLAIM = 8
/** How far back each query checks for messages that committed out of order. Older ones are found by the daily check. */
const OVERLAP_MS = 5 * MINUTE_MS

/** Brings the copy up to date with the relay, a page at a time. Any number of processes may do so at once. */
export class HistorySync {
  readonly #tables: HistoryTables
  readonly #relay: Requester
  readonly #contacts: Contacts

  constructor(tables: HistoryTables, relay: Requester, contacts: Contacts) {
    this.#tables = tables
    this.#relay = relay
    this.#contacts = contacts
  }

  /** Copies the newest page of a gap. Gives false, after a pause, if another process is doing that. */
  async copyPage(gap: Range): Promise<boolean> {
    const tables = this.#tables
    // The newest gap is usually empty, and finding that out should not need a write.
    const isNewest = gap.before === END
    if (!isNewest && !(await this.#claim(gap))) return false
    const page = await this.#relay.request("mail.history", { open: false, ...gap })
    const mail = page.mail.filter(({ position }) => position > gap.after && position < gap.before)
    if (isNewest && mail.length === 0) return true
    if (isNewest && mail.length > TOO_FEW_TO_CLAIM && !(await this.#claim(gap))) return false

    const positions = mail.map(({ position }) => position)
    const copied = {
      after: page.more && mail.length > 0 ? Math.min(...positions) - 1 : gap.after,
      before: isNewest ? Math.max(...positions) + 1 : gap.before,
    }
    const held = await tables.file.read(() => tables.positions(copied))
    const rows = await this.#open(mail.filter(({ position }) => !held.includes(position)))
    const finish = (): void => {
      tables.remove(held.filter((position) => !positions.includes(position)))
      tables.advance(({ gaps, claims }) => ({
        gaps: withoutRange(gaps, copied),
        claims: claims.filter(({ before }) => before !== gap.before),
      }))
    }
    // FTS5 writes out its buffer whenever a row id is lower than the last.
    rows.sort((a, b) => a.mail.position - b.mail.position)
    for (let written = 0, done = false; !done; await yieldToEventLoop()) {
      written = await tables.file.write(() => {
        const until = performance.now() + WRITE_MS
        let next = written
        for (; next < rows.length && performance.now() < until; next++) tables.put(rows[next] as NewRow)
        if (next === rows.length) finish()
        return next
      })
      done = written === rows.length
    }
    return true
  }

  /**
   * Positions commit out of order, so a range that was copied can gain a message. This compares counts with the relay
   * over the recent part of `copied`, and makes a gap of what differs. Gives whether they agreed.
   */
  async compare(copied: Range, { now, retentionMs }: Result<"mail.tally">): Promise<boolean> {
    const tables = this.#tables
    const { settled, comparedAt } = await tables.file.read(() => tables.progress())
    const from = Math.abs(now - comparedAt) > DAY_MS ? 0 : settled
    const missing = await this.#differences({ ...copied, after: Math.max(copied.after, from) }, now - retentionMs)
    if (missing.length > 0) {
      await tables.file.write(() => tables.advance(({ gaps }) => ({ gaps: missing.reduce(withRange, gaps) })))
      return false
    }
    if (copied.after > from) return true
    const [old = 0] = await tables.file.read(() => tables.storedBefore(now - OVERLAP_MS, 1))
    const next = {
      settled: Math.min(old, copied.before - 1),
      comparedAt: from === settled && from > 0 ? comparedAt : now,
    }
    if (next.settled > settled || from !== settled) await tables.file.write(() => tables.advance(() => next))
    return true
  }

  /** Tries again a batch of what could not be opened before the logs grew. Gives whether there was any. */
  async retryUnopened(): Promise<boolean> {
    const tables = this.#tables
    const due = await tables.file.read(() => tables.worthRetrying(this.#logEntries(), OPENED_AT_ONCE))
    if (due.length === 0) return false
    const rows = await this.#open(due.map(({ mail }) => mail))
    await tables.file.write(() => rows.map((row) => tables.put(row)))
    return true
  }

  /** Asks the relay for the state of each item that can still change. One that it no longer has is left out. */
  async withCurrentStates(hits: StoredMessage[]): Promise<StoredMessage[]> {
    const refresh = async (stored: StoredMessage): Promise<StoredMessage | undefined> => {
      const { mail, signed } = stored
      if (!signed || !MOVABLE.has(mail.item?.state)) return stored
      const current = await this.#relay
        .request("mail.get", { id: signed.payload.id })
        .catch(tolerating("unknown_message"))
      if (!current) return undefined
      const { item } = current
      const isSame = item?.state === mail.item?.state && item?.taker === mail.item?.taker
      return isSame ? stored : { signed, mail: { ...mail, item } }
    }
    const current: StoredMessage[] = []
    for (const chunk of chunks(hits, REQUESTS_AT_ONCE))
      current.push(...(await Promise.all(chunk.map(refresh))).filter((stored) => stored !== undefined))
    const unchanged = new Set(hits)
    const changed = current.filter((stored) => !unchanged.has(stored))
    if (changed.length > 0) await this.#tables.file.write(() => changed.map((stored) => this.#tables.update(stored)))
    return current
  }

  async #differences(range: Range, since: number): Promise<Range[]> {
    if (!holdsAny(range)) return []
    const held = await this.#tables.file.read(() => this.#tables.count({ ...range, since }))
    if (held === (await this.#relay.request("mail.tally", { ...range, since })).count) return []
    if (held <= MAX_PAGE_DELIVERIES) return [range]
    const middle = range.after + Math.floor((range.before - range.after) / 2)
    return [
      ...(await this.#differences({ ...range, after: middle }, since)),
      ...(await this.#differences({ ...range, before: middle + 1 }, since)),
    ]
  }

  async #claim({ before }: Range): Promise<boolean> {
    const tables = this.#tables
    const live = ({ claims }: Progress) => claims.filter(({ at }) => Math.abs(Date.now() - at) < CLAIM_MS)
    const isFree = (progress = tables.progress()): boolean =>
      progress.gaps.some((gap) => gap.before === before) && !live(progress).some((claim) => claim.before === before)
    const take = (): boolean => {
      if (!isFree()) return false
      tables.advance((progress) => ({ claims: [...live(progress), { before, at: Date.now() }] }))
      return true
    }
    const taken = (await tables.file.read(isFree)) && (await tables.file.write(take))
    if (!taken) await pause(CLAIM_POLL_MS)
    return taken
  }

  async #open(mail: SealedDelivery[]): Promise<NewRow[]> {
    const rows: NewRow[] = []
    for (const chunk of chunks(mail, OPENED_AT_ONCE)) {
      rows.push(...(await Promise.all(chunk.map((each) => this.#row(each)))))
      await yieldToEventLoop()
    }
    // The logs may be what was missing. If they grow, `retryUnopened` finds these rows.
    if (rows.some(({ signed }) => !signed)) await this.#contacts.sync()
    return rows
  }

  async #row(mail: SealedDelivery): Promise<NewRow> {
    const unopened = { mail, tried: this.#logEntries() }
    const signed = await unseal(this.#contacts, mail.body)
    if (typeof signed === "string" || !("payload" in signed)) return unopened
    const received = verifyReceived(this.#contacts, mail, signed, undefined)
    if (!isReceived(received)) return unopened
    const text = searchableText(received)
    const opened = { mail: { ...mail, body: "" }, signed: { signer: signed.signer, payload: received.message } }
    const outline = outlineOf(this.#contacts.me.id, received)
    return { ...opened, outline, thread: threadKey(received.message), text, terms: indexTerms(text) }
  }

  /** Logs only grow, and they alone decide what this version can open and verify. */
  #logEntries(): number {
    const { people, rooms } = this.#contacts
    return [...people.all(), ...rooms.all()].reduce((sum, { entries }) => sum + entries.length, 0)
  }
}
