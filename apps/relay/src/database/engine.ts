import { setFlagsFromString } from "node:v8"
import { PGlite, types } from "@electric-sql/pglite"
import { PLANNER_SETTINGS } from "./database.ts"
import { RECOVERY_BYTES, shortage } from "./disk-reserve.ts"
import { DURABLE_START_PARAMS, DurableFs } from "./durable-fs.ts"
import { Statements } from "./statements.ts"
import { wasmFlags } from "./wasm-flags.ts"

/** The exit status by which PGlite's PostgreSQL reports an ordinary SQL error. */
const SQL_ERROR = 100

const SETTINGS = {
  ...PLANNER_SETTINGS,
  // Every query waits while a table is analysed, and index look-ups need no more than a small sample.
  default_statistics_target: 5,
  // Enough for the index pages that new mail goes into. The system's own cache holds the rest, and can give it up.
  shared_buffers: "48MB",
  // Nothing replicates or archives the log, so a restore may write its tables once, and sync them at its commit.
  wal_level: "minimal",
  max_wal_senders: 0,
}

/** The calls that PGlite makes into PostgreSQL for each message. */
interface MainLoop {
  _PostgresMainLoopOnce(): void
  _PostgresSendReadyForQueryIfNecessary(): void
  _pgl_pq_flush(): void
  stackSave(): number
  stackRestore(pointer: number): void
}

interface Running {
  client: PGlite
  statements: Statements
}

function startPGlite(folder: string): Promise<PGlite> {
  setFlagsFromString(wasmFlags())
  const settings = Object.entries(SETTINGS).flatMap(([name, value]) => ["-c", `${name}=${value}`])
  return PGlite.create({
    fs: new DurableFs(folder),
    // PGlite's own parser takes a byte at a time.
    parsers: { [types.BYTEA]: (hex) => Buffer.from(hex.slice("\\x".length), "hex") },
    startParams: [...DURABLE_START_PARAMS, ...settings],
  })
}

/** Keeps a PGlite running. One that has aborted is dropped, and the next query starts another, which replays the log. */
export class Engine {
  readonly #folder: string
  #running: Promise<Running> | undefined
  #state: "new" | "aborted" | "closed" = "new"

  constructor(folder: string) {
    this.#folder = folder
  }

  running(): Promise<Running> {
    this.#running ??= this.#start().catch((error) => {
      this.#running = undefined
      throw error
    })
    return this.#running
  }

  async close(): Promise<void> {
    this.#state = "closed"
    // A start that failed left nothing to close, and its caller already has the error.
    await (await this.#running?.catch(() => undefined))?.client.close()
  }

  async #start(): Promise<Running> {
    if (this.#state === "closed") throw new Error("The embedded database is closed.")
    const short = this.#state === "aborted" && shortage(this.#folder, RECOVERY_BYTES)
    if (short) throw new Error(`The embedded database has stopped, and starts again when there is free space. ${short}`)
    const client = await startPGlite(this.#folder)
    failOnAbort(client, () => {
      this.#running = undefined
      if (this.#state !== "closed") this.#state = "aborted"
      // Closing may fail once PostgreSQL has aborted. The query that met the abort reports it, and this client is dropped.
      client.fs?.closeFs().catch(() => {})
    })
    return { client, statements: new Statements(client) }
  }
}

/** PGlite swallows an abort and calls the dead PostgreSQL again, which then spins for ever. This makes each such call throw. */
function failOnAbort(client: PGlite, onAbort: () => void): void {
  const loop = client.Module as unknown as MainLoop
  const step = loop._PostgresMainLoopOnce
  const stopped = (): never => {
    throw new Error("The embedded database aborted, as it does when its disk is full or failing.")
  }
  loop._PostgresMainLoopOnce = () => {
    try {
      step()
    } catch (error) {
      if ((error as { status?: number }).status === SQL_ERROR) throw error
      loop._PostgresMainLoopOnce = loop._PostgresSendReadyForQueryIfNecessary = loop._pgl_pq_flush = stopped
      loop.stackSave = loop.stackRestore = stopped
      onAbort()
      throw error
    }
  }
}
