import type { RelaySettings } from "../settings.ts"
import type { Database } from "./database.ts"
import { refuseNewerSchema } from "./migrations.ts"

/** Opens and migrates the database, loading only the driver that it needs. */
export async function openDatabase(
  { databaseUrl, dataDir }: Pick<RelaySettings, "databaseUrl" | "dataDir">,
  migrationsFolder: string,
): Promise<Database> {
  const database = databaseUrl
    ? await (await import("./postgres.ts")).openPostgres(databaseUrl, migrationsFolder)
    : await (await import("./embedded.ts")).openEmbedded(dataDir, migrationsFolder)
  try {
    await refuseNewerSchema(database.orm, migrationsFolder)
    return database
  } catch (error) {
    await database.close()
    throw error
  }
}
