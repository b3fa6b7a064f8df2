import { createHash } from "node:crypto"
import { open } from "node:fs/promises"
import { badInput, MIB, parseJson } from "@crosstalk/protocol"
import { eq, lte, or, sql } from "drizzle-orm"
import * as z from "zod"
import type { Orm } from "../database/database.ts"
import { schemaVersion } from "../database/migrations.ts"
import { deliveries, links, messages, people, relay, sliceChunks } from "../database/schema.ts"
import { describeFailure } from "../failure.ts"
import { beginEpoch, identify } from "../identity/epoch.ts"
import { underIdentityLock } from "../identity/logs.ts"
import { endEveryLease } from "../presence/leases.ts"
import { BACKUP_FORMAT, Header, TABLES, Trailer } from "./backup-format.ts"

const BATCH_BYTES = MIB
/** Only the database parses the rows. */
const LINE = new RegExp(`^\\["(${TABLES.join("|")})",`)
const Row = z.record(z.string(), z.unknown())

/**
 * Restores in one transaction, into an empty database, embedded or not. Returns the time at which the backup was taken.
 */
export async function restoreBackup(orm: Orm, path: string, now = new Date()): Promise<Date> {
  const refuse = (problem: string): Error => badInput(`Nothing was restored: ${path} ${problem}.`)
  const file = await open(path).catch((error: NodeJS.ErrnoException) => {
    throw refuse(`cannot be opened (${error.code})`)
  })
  try {
    if ((await file.stat()).isDirectory()) throw refuse("is a folder, not a backup")
    return await underIdentityLock(orm, async (tx) => {
      if ((await tx.select({ id: people.id }).from(people).limit(1)).length > 0) {
        throw badInput(
          "Nothing was restored: someone has already joined this database. Point DATABASE_URL or CROSSTALK_DATA_DIR at an empty one.",
        )
      }
      await tx.delete(relay)
      await tx.delete(links)
      // They are empty. The embedded database does not log what goes into a table that its transaction has truncated.
      await tx.execute(sql`truncate ${messages}, ${deliveries}, ${sliceChunks}`)
      const at = await load(tx, file.readLines({ autoClose: false }), refuse)
      // A link that had already ended cannot have been used since, whatever a recovered log says.
      await tx
        .update(links)
        .set({ usesLeft: 0 })
        .where(or(eq(links.revoked, true), lte(links.expiresAt, at)))
      await beginEpoch(tx, (await identify(tx, now)).since, now)
      await endEveryLease(tx, now)
      await tx.execute(
        sql`select setval(pg_get_serial_sequence('messages', 'position'), (select coalesce(max(position), 0) + 1 from messages))`,
      )
      return at
    })
  } finally {
    await file.close()
  }
}

async function load(tx: Orm, lines: AsyncIterable<string>, refuse: (problem: string) => Error): Promise<Date> {
  const hash = createHash("sha256")
  let header: z.infer<typeof Header> | undefined
  let batch = { table: "", rows: [] as string[], bytes: 0 }
  for await (const text of lines) {
    const line = text.trim()
    if (!header) {
      header = parseJson(Header, line)
      if (!header) throw refuse("is not a crosstalk backup")
      if (header.crosstalkBackup > BACKUP_FORMAT || header.schema > (await schemaVersion(tx)))
        throw refuse("was made by a newer crosstalk. Upgrade this relay")
    } else {
      const [start = "", table] = LINE.exec(line) ?? []
      if (table !== batch.table || batch.bytes > BATCH_BYTES) {
        await insert(tx, batch.table, batch.rows).catch((error: unknown) => {
          throw refuse(`could not be loaded (${describeFailure(error)})`)
        })
        batch = { table: table ?? "", rows: [], bytes: 0 }
      }
      if (!table) {
        if (parseJson(Trailer, line)?.sha256 !== hash.digest("hex")) break
        return new Date(header.at)
      }
      batch.rows.push(line.slice(start.length, -1))
      batch.bytes += line.length
    }
    hash.update(`${line}\n`)
  }
  throw refuse("is damaged or cut short")
}

async function insert(tx: Orm, table: string, rows: string[]): Promise<void> {
  if (rows[0] === undefined) return
  const first = parseJson(Row, rows[0])
  if (!first) throw new Error(`a row of ${table} is damaged`)
  const name = sql.identifier(table)
  // Column names come from the backup file, so they are reduced to word characters.
  const columns = sql.join(
    Object.keys(first).map((column) => sql.identifier(column.replace(/\W/g, "_"))),
    sql`, `,
  )
  await tx.execute(sql`insert into ${name} (${columns}) overriding system value
    select ${columns} from json_populate_recordset(null::${name}, ${`[${rows.join()}]`}::text::json)`)
}
