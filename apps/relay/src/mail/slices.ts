import { DAY_MS, type Params, type PersonId, Refused, type Result } from "@crosstalk/protocol"
import { and, eq, lt, notExists, type SQL, sql } from "drizzle-orm"
import type { Database, Orm, Statement } from "../database/database.ts"
import { messages, sliceChunks } from "../database/schema.ts"
import { DELETED_BYTES_AT_ONCE, firstPage } from "./page.ts"

const FOUND_AT_ONCE = 4096

/** A slice cannot change or grow once its message is stored. */
const PUT = `
  insert into slice_chunks (message, sender, slice, chunk, data, stored_at)
  select message, sender, slice, chunk, $2::bytea, at
  from json_to_record($1::text::json) as given(message text, sender text, slice int, chunk int, at timestamptz)
  where (select true from messages where id = given.message) is null
  on conflict do nothing`

const GET = `
  select data
  from json_to_record($1::text::json) as wanted(message text, slice int, chunk int, person text)
  join slice_chunks c using (message, slice, chunk)
  where exists (
    select from deliveries d
    where d.message = c.message and d.sender = c.sender
      and (wanted.person = d.sender or wanted.person = d.recipient and d.status <> 'unsent'))`

/** Encrypted slices, in chunks. They stay out of the group commit, which they would hold up. */
export class SliceStore {
  readonly #orm: Orm
  readonly #put: Statement
  readonly #get: Statement

  constructor(database: Database) {
    this.#orm = database.orm
    this.#put = database.prepare(PUT)
    this.#get = database.prepare(GET)
  }

  async put(sender: PersonId, { data, ...address }: Params<"slice.put">, at: Date): Promise<void> {
    await this.#put(JSON.stringify({ ...address, sender, at }), data)
  }

  /** Only the message's sender and recipients may read a chunk. Anyone else gets `slice_missing`. */
  async get(person: PersonId, address: Params<"slice.get">): Promise<Result<"slice.get">> {
    const data = await this.#get(JSON.stringify({ ...address, person }))
    if (!Buffer.isBuffer(data)) throw new Refused({ code: "slice_missing" })
    return { data }
  }

  /** Deletes chunks whose envelope never came. A sender who retries uploads them again. */
  async dropAbandoned(now: Date): Promise<void> {
    const message = this.#orm
      .select({ id: messages.id })
      .from(messages)
      .where(and(eq(messages.id, sliceChunks.message), eq(messages.sender, sliceChunks.sender)))
    await deleteChunks(this.#orm, and(lt(sliceChunks.storedAt, new Date(now.getTime() - DAY_MS)), notExists(message)))
  }
}

/** In small transactions: a large one would outlast a query's time limit, and its log could fill a short disk. */
export async function deleteChunks(orm: Orm, condition: SQL | undefined): Promise<void> {
  const { message, sender, slice, chunk, data } = sliceChunks
  for (;;) {
    const found = await orm
      .select({ message, sender, slice, chunk, bytes: sql<number>`octet_length(${data})` })
      .from(sliceChunks)
      .where(condition)
      .limit(FOUND_AT_ONCE)
    if (found.length === 0) return
    while (found.length > 0) {
      const keys = found
        .splice(0, firstPage(found, DELETED_BYTES_AT_ONCE).length)
        .map((row) => sql`(${row.message}, ${row.sender}, ${row.slice}, ${row.chunk})`)
      await orm.transaction((tx) => tx.delete(sliceChunks).where(sql`(message, sender, slice, chunk) in ${keys}`))
      await new Promise(setImmediate)
    }
  }
}
