import type { RelaySettings } from "../settings.ts"
import type { Database } from "./database.ts"

/** Opens and migrates the database, loading only the driver that it needs. */
export async function openDatabase(
  { databaseUrl, dataDir }: Pick<RelaySettings, "databaseUrl" | "dataDir">,
  migrationsFolder: string,
): Promise<Database> {
  return databaseUrl
    ? (await import("./postgres.ts")).openPostgres(databaseUrl, migrationsFolder)
    : (await import("./embedded.ts")).openEmbedded(dataDir, migrationsFolder)
}
