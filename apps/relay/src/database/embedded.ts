import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { badInput } from "@crosstalk/protocol"
import { messages, type PGlite, protocol } from "@electric-sql/pglite"
import { drizzle } from "drizzle-orm/pglite"
import { migrate } from "drizzle-orm/pglite/migrator"
import { tryLock } from "fs-native-extensions"
import type { Database, Statement } from "./database.ts"
import { RESERVE_BYTES, shortage } from "./disk-reserve.ts"
import { syncPath, syncTree } from "./durable-fs.ts"
import { Engine, startPGlite } from "./engine.ts"

export async function openEmbedded(dataDir: string, migrationsFolder: string): Promise<Database> {
  const lock = lockFolder(dataDir)
  try {
    const folder = join(dataDir, "database")
    if (!existsSync(folder)) await createCluster(folder)
    const engine = new Engine(folder)
    await engine.client()
    const orm = drizzle({ client: following(engine), casing: "snake_case" })
    await migrate(orm, { migrationsFolder })
    return {
      orm,
      exclusive: true,
      prepare: preparer(engine),
      shortage: () => shortage(dataDir, RESERVE_BYTES),
      close: () => engine.close().finally(() => closeSync(lock)),
    }
  } catch (error) {
    closeSync(lock)
    throw error
  }
}

/** PGlite takes no lock, and two processes on one folder lose rows. The kernel drops this one when we die. */
function lockFolder(dataDir: string): number {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 })
  const lock = openSync(join(dataDir, "lock"), "a")
  if (tryLock(lock)) return lock
  closeSync(lock)
  throw badInput(`Another relay is using ${dataDir}. Stop it, or set CROSSTALK_DATA_DIR to another folder.`)
}

/** Built aside and renamed, so that a first start that is interrupted leaves nothing half made. */
async function createCluster(folder: string): Promise<void> {
  const draft = `${folder}.new`
  rmSync(draft, { recursive: true, force: true })
  await (await startPGlite(draft)).close()
  syncTree(draft)
  renameSync(draft, folder)
  syncPath(dirname(folder))
}

/** The two calls that drizzle makes, each given to whichever PGlite is running then. */
function following(engine: Engine): PGlite {
  const calls: Pick<PGlite, "query" | "transaction"> = {
    query: async (text, params, options) => (await engine.client()).query(text, params, options),
    transaction: async (work) => (await engine.client()).transaction(work),
  }
  return calls as PGlite
}

/** PGlite's `query` parses and plans on every call, so this speaks the wire protocol to it. */
function preparer(engine: Engine): (sql: string) => Statement {
  const { serialize } = protocol
  let prepared = 0
  return (text) => {
    const name = `statement_${prepared++}`
    const parsedBy = new WeakSet<PGlite>()
    return async (...params) => {
      const client = await engine.client()
      const exchange = (...frames: Uint8Array[]) => client.execProtocol(Buffer.concat([...frames, serialize.sync()]))
      const values = params.map((param) => JSON.stringify(param))
      const reply = await client._runExclusiveTransaction(async () => {
        if (!parsedBy.has(client)) await exchange(serialize.parse({ name, text }))
        parsedBy.add(client)
        return exchange(serialize.bind({ statement: name, values }), serialize.execute())
      })
      const row = reply.messages.find((message) => message instanceof messages.DataRowMessage)
      return JSON.parse(row?.fields[0] ?? "null")
    }
  }
}
