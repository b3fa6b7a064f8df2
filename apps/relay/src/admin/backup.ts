import { createHash } from "node:crypto"
import { type FileHandle, open, unlink } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { KIB, type Result, randomId } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import { type Orm, rowsOf } from "../database/database.ts"
import { schemaVersion } from "../database/migrations.ts"
import { BACKUP_FORMAT, TABLES } from "./backup-format.ts"

const ROWS_PER_FETCH = 64
/** For the tables whose rows are all small, or all large. */
const ROWS_PER_FETCH_OF: Record<string, number> = { deliveries: 1024, slice_chunks: 4 }
const CHUNK_BYTES = 512 * KIB

/**
 * One snapshot, written to a temporary file at the database's speed. Streaming it straight to a slow download would
 * hold the embedded database's only connection all that time.
 */
export class Backup {
  readonly #file: Promise<FileHandle>
  readonly #finished: Promise<void>
  #written = 0
  #outcome: { failure?: unknown } | undefined
  #closed = false

  constructor(orm: Orm, now: Date) {
    this.#file = openSpool()
    this.#finished = this.#dump(orm, now).then(
      () => {
        this.#outcome = {}
      },
      (failure: unknown) => {
        this.#outcome = { failure }
      },
    )
  }

  /** The chunk may be empty while the snapshot is still being written. */
  async read(offset: number): Promise<Result<"admin.backup">> {
    const [outcome, written] = [this.#outcome, this.#written]
    if (outcome?.failure) throw outcome.failure
    const buffer = Buffer.alloc(Math.max(0, Math.min(CHUNK_BYTES, written - offset)))
    const { bytesRead } = await (await this.#file).read(buffer, 0, buffer.length, offset)
    return {
      data: buffer.subarray(0, bytesRead),
      done: outcome !== undefined && offset + bytesRead >= written,
    }
  }

  async close(): Promise<void> {
    this.#closed = true
    await this.#finished
    await (await this.#file).close()
  }

  async #dump(orm: Orm, now: Date): Promise<void> {
    const handle = await this.#file
    const hash = createHash("sha256")
    const append = async (bytes: Buffer): Promise<void> => {
      await handle.appendFile(bytes)
      this.#written += bytes.length
    }
    const write = (lines: string[]): Promise<void> => {
      const bytes = Buffer.from(`${lines.join("\n")}\n`)
      hash.update(bytes)
      return append(bytes)
    }
    await orm.transaction(
      async (tx) => {
        await write([JSON.stringify({ crosstalkBackup: BACKUP_FORMAT, schema: await schemaVersion(tx), at: now })])
        for (const table of TABLES) {
          await tx.execute(
            sql`declare dump no scroll cursor for select row_to_json(t)::text as row from ${sql.identifier(table)} t`,
          )
          const fetch = `fetch ${ROWS_PER_FETCH_OF[table] ?? ROWS_PER_FETCH} from dump`
          while (!this.#closed) {
            const rows = rowsOf<{ row: string }>(await tx.execute(fetch))
            if (rows.length === 0) break
            await write(rows.map(({ row }) => `["${table}",${row}]`))
          }
          await tx.execute(sql`close dump`)
        }
      },
      { isolationLevel: "repeatable read", accessMode: "read only" },
    )
    await append(Buffer.from(`${JSON.stringify({ sha256: hash.digest("hex") })}\n`))
  }
}

/** The file is unlinked at once, so a relay that is killed leaves no copy of its database behind. */
async function openSpool(): Promise<FileHandle> {
  const path = join(tmpdir(), `crosstalk-backup-${randomId()}`)
  const handle = await open(path, "ax+", 0o600)
  await unlink(path)
  return handle
}
