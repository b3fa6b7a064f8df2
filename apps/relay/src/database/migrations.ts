import { failure } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import { readMigrationFiles } from "drizzle-orm/migrator"
import type { Orm } from "./database.ts"

/** The database's format: how many migrations it has had. */
export async function schemaVersion(orm: Orm): Promise<number> {
  const [row] = await orm.select({ applied: sql`count(*)`.mapWith(Number) }).from(sql`drizzle.__drizzle_migrations`)
  return row?.applied ?? 0
}

export async function refuseNewerSchema(orm: Orm, migrationsFolder: string): Promise<void> {
  const [stored, known] = [await schemaVersion(orm), readMigrationFiles({ migrationsFolder }).length]
  if (stored > known) {
    throw failure(
      "database_failed",
      `The database was written by a newer crosstalk (schema ${stored}; this one knows ${known}), and was left as it is. Upgrade this relay.`,
    )
  }
}
