import { setImmediate as nextTurn } from "node:timers/promises"
import { MIB } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import { type Orm, rowsOf } from "./database.ts"
import { RECOVERY_BYTES, RESERVE_BYTES, shortage } from "./disk-reserve.ts"

const STEP_BYTES = 4 * MIB
const PAGE_BYTES = 8192

/** The files that hold mail. `toasted` is the column whose large values PostgreSQL keeps in a file of their own. */
const FILES = [
  { table: "slice_chunks", toasted: "data" },
  { table: "messages", toasted: "body" },
  { table: "messages" },
  { table: "deliveries" },
]

/**
 * Gives the space of deleted mail back to a full disk. A vacuum only cuts off a file's empty end, and VACUUM FULL needs
 * room for a copy. So the rows at the end are written again, which puts them in the gaps, until the file stops shrinking.
 */
export async function compact(orm: Orm, folder: string): Promise<void> {
  if (!shortage(folder, RESERVE_BYTES)) return
  for (const { table, toasted } of FILES) {
    const [file] = rowsOf<{ name: string }>(
      await orm.execute(`
        select ${toasted ? "reltoastrelid" : "oid"}::regclass::text as name from pg_class where oid = '${table}'::regclass`),
    )
    for (let before = Number.POSITIVE_INFINITY; shortage(folder, 2 * RESERVE_BYTES); await nextTurn()) {
      await orm.execute(`vacuum (index_cleanup on) ${table}`)
      await orm.execute(sql`checkpoint`)
      const [size] = rowsOf<{ bytes: number }>(await orm.execute(sql`select pg_relation_size(${file?.name}) as bytes`))
      const bytes = Number(size?.bytes)
      if (bytes <= STEP_BYTES || bytes >= before || shortage(folder, RECOVERY_BYTES)) break
      before = bytes
      const atEnd = `ctid >= '(${(bytes - STEP_BYTES) / PAGE_BYTES},0)'`
      // As an array, since a delete may not join a TOAST table.
      const moving = toasted
        ? `pg_column_toast_chunk_id(${toasted}) = any(array(select distinct chunk_id from ${file?.name} where ${atEnd}))`
        : atEnd
      await orm.transaction((tx) =>
        tx.execute(`
          with moved as (delete from ${table} where ${moving} returning *)
          insert into ${table} overriding system value select * from moved`),
      )
    }
  }
}
