import { MIB, MINUTE_MS } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import { type Orm, rowsOf } from "./database.ts"

const CHECKPOINT_AFTER_BYTES = 512 * MIB
const CHECKPOINT_AFTER_MS = 5 * MINUTE_MS

/**
 * Vacuums, analyses and checkpoints, as a PostgreSQL server's background processes would. The embedded
 * database has none: its log would grow without end, and all of it would be replayed after a crash.
 */
export async function runMaintenance(orm: Orm, now: Date): Promise<void> {
  const stale = await orm.execute(sql`
    select format('%s %I.%I', case when dead then 'vacuum analyze' else 'analyze' end, schemaname, relname) as chore
    from pg_stat_all_tables, lateral (select n_dead_tup > 50 + 0.2 * n_live_tup as dead) as rows
    where schemaname <> 'pg_toast' and (dead or schemaname = 'public' and n_mod_since_analyze > 50 + 0.1 * n_live_tup)`)
  for (const { chore: statement } of rowsOf<{ chore: string }>(stale)) {
    await orm.execute(sql.raw(statement))
    await new Promise(setImmediate)
  }

  const due = await orm.execute(sql`
    select true from pg_control_checkpoint()
    where pg_current_wal_lsn() - redo_lsn > ${CHECKPOINT_AFTER_BYTES}
      or checkpoint_time < ${new Date(now.getTime() - CHECKPOINT_AFTER_MS).toISOString()}`)
  if (rowsOf(due).length > 0) await orm.execute(sql`checkpoint`)
}
