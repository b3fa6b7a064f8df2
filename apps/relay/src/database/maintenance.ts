import { MIB, MINUTE_MS } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import { type Database, type Orm, rowsOf } from "./database.ts"

const CHECKPOINT_AFTER_BYTES = 512 * MIB
const CHECKPOINT_AFTER_MS = 5 * MINUTE_MS

/**
 * Vacuums, analyses, freezes and checkpoints, as a PostgreSQL server's background processes would. The embedded
 * database has none: its log would grow without end, and all of it would be replayed after a crash.
 */
export async function runMaintenance({ orm, shortage }: Database, now: Date): Promise<void> {
  const stale = await orm.execute(sql`
    select format('%s %I.%I', case when dead then 'vacuum analyze' else 'analyze' end, schemaname, relname) as chore
    from pg_stat_all_tables, lateral (select n_dead_tup > 50 + 0.2 * n_live_tup as dead) as rows
    where schemaname <> 'pg_toast' and (dead or schemaname = 'public' and n_mod_since_analyze > 50 + 0.1 * n_live_tup)`)
  await runChores(orm, stale)
  await freeze(orm)

  const due = await orm.execute(sql`
    select true from pg_control_checkpoint()
    where pg_current_wal_lsn() - redo_lsn > ${shortage?.() ? MIB : CHECKPOINT_AFTER_BYTES}
      or checkpoint_time < ${new Date(now.getTime() - CHECKPOINT_AFTER_MS).toISOString()}`)
  if (rowsOf(due).length > 0) await orm.execute(sql`checkpoint`)
}

/** Transaction ids have 32 bits. PostgreSQL refuses writes once any table in any database is two billion ids old. */
async function freeze(orm: Orm): Promise<void> {
  const tooOld = sql`current_setting('vacuum_freeze_table_age')::int`
  // The template databases are never opened, so they hold no id that needs freezing.
  await orm.execute(sql`
    update pg_database set datfrozenxid = pg_current_xact_id()::xid
    where datname <> current_database() and age(datfrozenxid) > ${tooOld}`)
  const old = await orm.execute(sql`
    select format('vacuum freeze %s', oid::regclass) as chore
    from pg_class where relkind in ('r', 't') and age(relfrozenxid) > ${tooOld}`)
  await runChores(orm, old)
}

async function runChores(orm: Orm, chores: unknown): Promise<void> {
  for (const { chore } of rowsOf<{ chore: string }>(chores)) {
    await orm.execute(chore)
    await new Promise(setImmediate)
  }
}
