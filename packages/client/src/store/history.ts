import { hashOf, type Message, type SealedDelivery, type Signed } from "@crosstalk/protocol"
import { DamagedRow, type HistoryFile } from "./history-file.ts"
import { END, type Range, withRange } from "./history-gaps.ts"
import { OUTLINE_SCHEMA, type Outline, Outlines } from "./history-outlines.ts"
import { queryTerms } from "./history-terms.ts"

const SCHEMA = [
  "create table if not exists progress (only integer primary key, record text not null)",
  `create table if not exists messages (
    position integer primary key, stored_at integer not null, id text, thread text, tried integer, text text,
    record text not null)`,
  // Counting through this index reads no message.
  "create index if not exists by_position on messages (position, stored_at)",
  "create index if not exists by_age on messages (stored_at)",
  "create index if not exists by_id on messages (id)",
  "create index if not exists by_thread on messages (thread)",
  "create index if not exists unopened on messages (tried) where tried is not null",
  "create virtual table if not exists terms using fts5 (list, content='', contentless_delete=1, detail=none, tokenize=ascii)",
  ...OUTLINE_SCHEMA,
]

/** How far the copy has got. */
export interface Progress {
  gaps: Range[]
  /** No message can still appear at or below this position. */
  settled: number
  /** When the whole copy was last compared with the relay, by the relay's clock. */
  comparedAt: number
  retentionMs?: number
  /** The gaps, by their `before`, from which some process is copying a page. */
  claims: { before: number; at: number }[]
}

/** Without `signed` it could not be opened, and `mail` keeps its body for another try. */
export interface StoredMessage {
  mail: SealedDelivery
  signed?: Signed<Message>
}

/** An opened message has its search fields and its outline. An unopened one has `tried`: how many log entries were known then. */
export type NewRow = StoredMessage & {
  thread?: string
  text?: string
  terms?: string
  outline?: Outline
  tried?: number
}

/** With neither field, every message. `words` and `thread` are folded. */
export interface Filter {
  words?: string[]
  thread?: string
}

/** A range, less what was stored before `since` and so has expired. */
export type Scope = Range & { since: number }

const IN_SCOPE = "position > ? and position < ? and stored_at >= ?"

/** The tables of the copy. Call each method inside `file.read` or `file.write`. */
export class HistoryTables {
  readonly file: HistoryFile
  readonly outlines: Outlines

  static async in(file: HistoryFile): Promise<HistoryTables> {
    const isNew = await file.read(() => file.all("select 1 from sqlite_schema limit 1").length === 0)
    if (isNew) await file.write(() => SCHEMA.map((statement) => file.all(statement)))
    return new HistoryTables(file)
  }

  private constructor(file: HistoryFile) {
    this.file = file
    this.outlines = new Outlines(file)
  }

  progress(): Progress {
    const [stored] = this.#records<Progress>("select record from progress")
    return stored ?? { gaps: [{ after: 0, before: END }], settled: 0, comparedAt: 0, claims: [] }
  }

  advance(change: (progress: Progress) => Partial<Progress>): void {
    const progress = this.progress()
    this.file.all("replace into progress values (1, ?)", encode({ ...progress, ...change(progress) }))
  }

  put({ mail, signed, thread, text, terms, outline, tried }: NewRow): void {
    this.remove([mail.position])
    this.file.all(
      "insert into messages values (?, ?, ?, ?, ?, ?, ?)",
      ...[mail.position, mail.storedAt, signed?.payload.id, thread, tried, text, encode({ mail, signed })],
    )
    if (terms) this.file.all("insert into terms (rowid, list) values (cast(? as integer), ?)", mail.position, terms)
    if (outline) this.outlines.put(mail.position, mail.storedAt, outline, mail.item?.state)
  }

  /** For a change to an item's state. */
  update(stored: StoredMessage): void {
    this.file.all("update messages set record = ? where position = ?", encode(stored), stored.mail.position)
    this.outlines.setState(stored.mail.position, stored.mail.item?.state)
  }

  remove(positions: number[]): void {
    for (const position of positions) {
      const [removed] = this.file.all<{ id: string | null }>(
        "delete from messages where position = ? returning id",
        position,
      )
      if (removed?.id) this.file.all("delete from terms where rowid = cast(? as integer)", position)
    }
  }

  /** Makes a gap of a message, and of what it answered, so that each comes back only as the relay now has it. */
  forget(id: string): void {
    const stored = this.get(id)
    const answered = stored?.mail.outcome ? this.get(stored.mail.replyTo ?? "") : undefined
    for (const position of [stored, answered].flatMap((each) => each?.mail.position ?? [])) {
      this.remove([position])
      this.advance(({ gaps }) => ({ gaps: withRange(gaps, { after: position - 1, before: position + 1 }) }))
    }
  }

  /** Newest first. */
  find({ words, thread }: Filter, scope: Scope, limit: number): StoredMessage[] {
    const { after, before, since } = scope
    if (words)
      return this.#records(
        `select record from terms cross join messages on position = terms.rowid
        where terms match ? and terms.rowid > cast(? as integer) and terms.rowid < cast(? as integer) and stored_at >= ?
          and not exists (select 1 from json_each(?) where instr(text, value) = 0)
        order by terms.rowid desc limit ?`,
        ...[queryTerms(words), after, before, since, JSON.stringify(words), limit],
      )
    const newest = `${IN_SCOPE} order by position desc limit ?`
    if (thread === undefined)
      return this.#records(`select record from messages where tried is null and ${newest}`, after, before, since, limit)
    const inThread = this.#records<StoredMessage>(
      `select record from messages indexed by by_thread where thread = ? and ${newest}`,
      ...[thread, after, before, since, limit],
    )
    // The message that a thread is named after can itself belong to another.
    const root = this.get(thread)
    const { position = 0, storedAt = 0 } = root?.mail ?? {}
    if (!root || position <= after || position >= before || storedAt < since) return inThread
    return [...inThread.filter(({ mail }) => mail.position > position), root].slice(0, limit)
  }

  get(id: string): StoredMessage | undefined {
    return this.#records<StoredMessage>("select record from messages where id = ?", id)[0]
  }

  /** Leaves out a position that has not been copied. */
  at(positions: number[]): StoredMessage[] {
    const sql = "select record from json_each(?) cross join messages on position = value"
    return this.#records(sql, JSON.stringify(positions))
  }

  count({ after, before, since }: Scope): number {
    return this.#number(
      `select count(*) as n from messages indexed by by_position where ${IN_SCOPE}`,
      after,
      before,
      since,
    )
  }

  countUnopened({ after, before, since }: Scope): number {
    const sql = `select count(*) as n from messages indexed by unopened where tried is not null and ${IN_SCOPE}`
    return this.#number(sql, after, before, since)
  }

  oldestTime({ after, before, since }: Scope): number | undefined {
    const sql = `select stored_at as n from messages indexed by by_position where ${IN_SCOPE} order by position limit 1`
    return this.#numbers(sql, after, before, since)[0]
  }

  positions({ after, before }: Range): number[] {
    return this.#numbers("select position as n from messages where position > ? and position < ?", after, before)
  }

  /** The positions of the last messages that were stored before `time`. */
  storedBefore(time: number, limit: number): number[] {
    const sql = "select position as n from messages where stored_at < ? order by stored_at desc, position desc limit ?"
    return this.#numbers(sql, time, limit)
  }

  /** What could not be opened when fewer than `logEntries` entries were known. */
  worthRetrying(logEntries: number, limit: number): StoredMessage[] {
    return this.#records("select record from messages where tried < ? limit ?", logEntries, limit)
  }

  #numbers(sql: string, ...values: number[]): number[] {
    return this.file.all<{ n: number }>(sql, ...values).map(({ n }) => n)
  }

  #number(sql: string, ...values: number[]): number {
    return this.#numbers(sql, ...values)[0] ?? 0
  }

  #records<Value>(sql: string, ...values: (string | number)[]): Value[] {
    return this.file.all<{ record: unknown }>(sql, ...values).map(({ record }) => decode(String(record)))
  }
}

/** SQLite has no checksums, and a damaged text must not be shown as what someone signed. */
function encode(value: object): string {
  return withChecksum(JSON.stringify(value))
}

function decode<Value>(record: string): Value {
  const json = record.slice(record.indexOf(" ") + 1)
  if (record !== withChecksum(json)) throw new DamagedRow()
  return JSON.parse(json)
}

function withChecksum(json: string): string {
  return `${hashOf(Buffer.from(json)).slice(0, 8)} ${json}`
}
