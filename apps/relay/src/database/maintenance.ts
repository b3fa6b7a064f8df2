/**
 * What a PostgreSQL server's background processes would do. The embedded database has none, and answers nobody during a
 * chore. So chores are kept small by coming often, and are paced.
 */
import { MIB, MINUTE_MS } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import type { Pacer } from "../pacer.ts"
import { type Database, type Orm, rowsOf } from "./database.ts"

const CHECKPOINT_AFTER_BYTES = 64 * MIB
const CHECKPOINT_AFTER_MS = 5 * MINUTE_MS
/**
 * A vacuum takes a few microseconds for each, and then reads the table's indexes. PostgreSQL puts that off while under
 * 2% of the pages need it, and the rows then stay counted as dead. So as many must also have changed since the last run.
 */
const MAX_DEAD_ROWS = 10_000

/** Vacuums, analyses and freezes the tables that need it. */
export async function vacuumTables(orm: Orm, paced: Pacer): Promise<void> {
  const stale = await orm.execute(sql`
    select format('%s %I.%I', case when dead then 'vacuum analyze' else 'analyze' end, schemaname, relname) as chore
    from pg_stat_all_tables, lateral (
      select n_dead_tup > 50 + 0.2 * n_live_tup or least(n_dead_tup, n_mod_since_analyze) > ${MAX_DEAD_ROWS} as dead) as rows
    where schemaname <> 'pg_toast' and (dead or schemaname = 'public' and n_mod_since_analyze > 50 + 0.1 * n_live_tup)`)
  await runChores(orm, stale, paced)
  await freeze(orm, paced)
}

/** Without checkpoints the log would grow without end, and all of it would be replayed after a crash. */
export async function checkpointIfDue({ orm, shortage }: Database, now: Date, paced: Pacer): Promise<void> {
  const due = await orm.execute(sql`
    select 'checkpoint' as chore from pg_control_checkpoint()
    where pg_current_wal_lsn() - redo_lsn > ${shortage?.() ? MIB : CHECKPOINT_AFTER_BYTES}
      or checkpoint_time < ${new Date(now.getTime() - CHECKPOINT_AFTER_MS).toISOString()}`)
  await runChores(orm, due, paced)
}

/** Transaction ids have 32 bits. PostgreSQL refuses writes once any table in any database is two billion ids old. */
async function freeze(orm: Orm, paced: Pacer): Promise<void> {
  const tooOld = sql`current_setting('vacuum_freeze_table_age')::int`
  // A cluster that 0.1.0 made has template databases. They are never opened, so they hold no id that needs freezing.
  await orm.execute(sql`
    update pg_database set datfrozenxid = pg_current_xact_id()::xid
    where datname <> current_database() and age(datfrozenxid) > ${tooOld}`)
  const old = await orm.execute(sql`
    select format('vacuum freeze %s', oid::regclass) as chore
    from pg_class where relkind in ('r', 't') and age(relfrozenxid) > ${tooOld}`)
  await runChores(orm, old, paced)
}

async function runChores(orm: Orm, chores: unknown, paced: Pacer): Promise<void> {
  for (const { chore } of rowsOf<{ chore: string }>(chores)) await paced(async () => void (await orm.execute(chore)))
}
