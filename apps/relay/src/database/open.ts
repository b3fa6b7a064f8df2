import { failure, Refused } from "@crosstalk/protocol"
import { describeFailure } from "../failure.ts"
import type { RelaySettings } from "../settings.ts"
import type { Database } from "./database.ts"

type Location = Pick<RelaySettings, "databaseUrl" | "dataDir">

/** Opens and migrates the database, loading only the driver that it needs. */
export function openDatabase(location: Location, migrationsFolder: string, queryTimeoutMs?: number): Promise<Database> {
  const { databaseUrl, dataDir } = location
  const opening = databaseUrl
    ? import("./postgres.ts").then(({ openPostgres }) => openPostgres(databaseUrl, migrationsFolder, queryTimeoutMs))
    : import("./embedded.ts").then(({ openEmbedded }) => openEmbedded(dataDir, migrationsFolder))
  return opening.catch(cannotUse(location))
}

/** For `catch`, at start: gives the database's own reason, in place of the query that met it. */
export function cannotUse({ databaseUrl, dataDir }: Location): (error: unknown) => never {
  return (error) => {
    if (error instanceof Refused) throw error
    const place = databaseUrl ? "DATABASE_URL" : dataDir
    throw failure("database_failed", `Cannot use the database in ${place}: ${describeFailure(error)}`)
  }
}
