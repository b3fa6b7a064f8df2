import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { badInput } from "@crosstalk/protocol"
import { messages, PGlite, protocol } from "@electric-sql/pglite"
import { drizzle } from "drizzle-orm/pglite"
import { migrate } from "drizzle-orm/pglite/migrator"
import { tryLock } from "fs-native-extensions"
import { type Database, PLANNER_SETTINGS, type Statement } from "./database.ts"
import { DURABLE_START_PARAMS, DurableFs, syncPath, syncTree } from "./durable-fs.ts"

export async function openEmbedded(dataDir: string, migrationsFolder: string): Promise<Database> {
  const lock = lockFolder(dataDir)
  try {
    const folder = join(dataDir, "database")
    if (!existsSync(folder)) await createCluster(folder)
    const client = await start(folder)
    const orm = drizzle(client, { casing: "snake_case" })
    await migrate(orm, { migrationsFolder })
    return {
      orm,
      exclusive: true,
      prepare: preparer(client),
      close: () => client.close().finally(() => closeSync(lock)),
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
  await (await start(draft)).close()
  syncTree(draft)
  renameSync(draft, folder)
  syncPath(dirname(folder))
}

function start(folder: string): Promise<PGlite> {
  const planner = Object.entries(PLANNER_SETTINGS).flatMap(([name, value]) => ["-c", `${name}=${value}`])
  return PGlite.create({ fs: new DurableFs(folder), startParams: [...DURABLE_START_PARAMS, ...planner] })
}

/** PGlite's `query` parses and plans on every call, so this speaks the wire protocol to it. */
function preparer(client: PGlite): (sql: string) => Statement {
  const { serialize } = protocol
  const exchange = (...frames: Uint8Array[]) =>
    client._runExclusiveTransaction(() => client.execProtocol(Buffer.concat([...frames, serialize.sync()])))
  let prepared = 0
  return (text) => {
    const name = `statement_${prepared++}`
    let parsed: Promise<unknown> | undefined
    return async (...params) => {
      parsed ??= exchange(serialize.parse({ name, text }))
      await parsed
      const values = params.map((param) => JSON.stringify(param))
      const reply = await exchange(serialize.bind({ statement: name, values }), serialize.execute())
      const row = reply.messages.find((message) => message instanceof messages.DataRowMessage)
      return JSON.parse(row?.fields[0] ?? "null")
    }
  }
}
