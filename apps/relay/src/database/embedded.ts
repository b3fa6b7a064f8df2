import { closeSync, existsSync, mkdirSync, openSync } from "node:fs"
import { join } from "node:path"
import { failure } from "@crosstalk/protocol"
import type { PGlite } from "@electric-sql/pglite"
import { drizzle } from "drizzle-orm/pglite"
import { tryLock } from "fs-native-extensions"
import { describeFailure } from "../failure.ts"
import { createCluster } from "./cluster.ts"
import { compact } from "./compaction.ts"
import type { Database } from "./database.ts"
import { shortageOfReserve } from "./disk-reserve.ts"
import { Engine } from "./engine.ts"
import { migrate } from "./migrations.ts"

export async function openEmbedded(dataDir: string, migrationsFolder: string): Promise<Database> {
  const lock = lockFolder(dataDir)
  try {
    const folder = join(dataDir, "database")
    if (!existsSync(folder)) await createCluster(folder, migrationsFolder)
    const engine = new Engine(folder)
    await engine.running()
    const shortage = shortageOfReserve(dataDir)
    const client = forwardingClient(engine, shortage)
    const orm = drizzle({ client, casing: "snake_case" })
    await migrate(orm, migrationsFolder).catch(async (error: unknown) => {
      await engine.close()
      throw error
    })
    return {
      orm,
      exclusive: true,
      prepare:
        (text) =>
        async (...params) =>
          (await client.query<unknown[]>(text, params, { rowMode: "array" })).rows[0]?.[0],
      shortage,
      reclaim: () => compact(orm, dataDir),
      close: () => engine.close().finally(() => closeSync(lock)),
    }
  } catch (error) {
    closeSync(lock)
    throw error
  }
}

/**
 * PGlite takes no lock, and two processes on one folder lose rows. The kernel releases this lock when the process dies.
 */
function lockFolder(dataDir: string): number {
  const lock = openLockFile(dataDir)
  if (tryLock(lock)) return lock
  closeSync(lock)
  throw failure(
    "database_failed",
    `Another relay is using ${dataDir}. Stop it, or set CROSSTALK_DATA_DIR to another folder.`,
  )
}

function openLockFile(dataDir: string): number {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 })
    return openSync(join(dataDir, "lock"), "a")
  } catch (error) {
    throw failure(
      "database_failed",
      `Cannot use the data folder (${describeFailure(error)}). Set CROSSTALK_DATA_DIR to another.`,
    )
  }
}

/** Forwards the two methods that drizzle calls to the current PGlite, which is replaced after an abort. */
function forwardingClient(engine: Engine, shortage: () => string | undefined): PGlite {
  const calls: Pick<PGlite, "query" | "transaction"> = {
    query: async (text, params, options) => (await engine.running()).statements.query(text, params, options),
    async transaction(work) {
      const { client, statements } = await engine.running()
      // Deleting mail logs about as many bytes as it frees, and only a checkpoint lets the log's space be used again.
      if (shortage()) await client.exec("checkpoint")
      return statements.transaction(work)
    },
  }
  return calls as PGlite
}
