import { failure } from "@crosstalk/protocol"
import { type SQL, sql } from "drizzle-orm"
import { readMigrationFiles } from "drizzle-orm/migrator"
import { type Orm, rowsOf } from "./database.ts"

const MIGRATION_LOCK = 7117_0001
const JOURNAL = "__drizzle_migrations"

/**
 * Applies the missing migrations in one transaction, under a lock. Drizzle's own migrator takes no lock, and always
 * needs the right to create a schema.
 */
export function migrate(orm: Orm, migrationsFolder: string): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder })
  return orm.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`)
    const journal = (await findJournal(tx)) ?? (await createJournal(tx))
    const stored = await schemaVersion(tx)
    if (stored > known.length) {
      throw failure(
        "database_failed",
        `The database was written by a newer crosstalk (schema ${stored}; this one knows ${known.length}), and was left as it is. Upgrade this relay.`,
      )
    }
    for (const { sql: statements, hash, folderMillis } of known.slice(stored)) {
      for (const statement of statements) await tx.execute(statement)
      await tx.execute(sql`insert into ${journal} (hash, created_at) values (${hash}, ${folderMillis})`)
    }
  })
}

/** The database's format: how many migrations it has had. */
export async function schemaVersion(orm: Orm): Promise<number> {
  const journal = await findJournal(orm)
  const [row] = journal ? await orm.select({ applied: sql`count(*)`.mapWith(Number) }).from(journal) : []
  return row?.applied ?? 0
}

/** The table of applied migrations. One in `public` comes first, since `drizzle` may then be another program's. */
async function findJournal(orm: Orm): Promise<SQL | undefined> {
  const found = await orm.execute(sql`
    select schemaname from pg_tables
    where tablename = ${JOURNAL} and schemaname in ('public', 'drizzle') and has_schema_privilege(schemaname, 'usage')
    order by schemaname = 'public' desc`)
  const [row] = rowsOf<{ schemaname: string }>(found)
  return row && journalIn(row.schemaname)
}

/** Where the role may, it goes in the schema `drizzle`: 0.1.0 looks there, to refuse a newer database. */
async function createJournal(tx: Orm): Promise<SQL> {
  const mayCreateSchema = await tx.execute(sql`select 1 where has_database_privilege(current_database(), 'create')`)
  const schema = rowsOf(mayCreateSchema).length > 0 ? "drizzle" : "public"
  if (schema === "drizzle") await tx.execute(sql`create schema if not exists drizzle`)
  await tx.execute(
    sql`create table ${journalIn(schema)} (id serial primary key, hash text not null, created_at bigint)`,
  )
  return journalIn(schema)
}

function journalIn(schema: string): SQL {
  return sql`${sql.identifier(schema)}.${sql.identifier(JOURNAL)}`
}
