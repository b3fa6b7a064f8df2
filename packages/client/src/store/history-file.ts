import { chmodSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { DAY_MS, SECOND_MS } from "@crosstalk/protocol"
import type { DatabaseSyncInstance } from "@photostructure/sqlite"
import { VERSION } from "../base/version.ts"
import { makePrivateFolder, PRIVATE_FILE } from "./files.ts"
import { homePath } from "./home.ts"

/** Raise it with any change to the tables, or to what is indexed. */
const FORMAT = 2
/** SQLite waits for a lock on the event loop, so it waits only long enough for readers to finish. */
const BLOCKING_WAIT_MS = 5
const LOCK_TIMEOUT_MS = 2 * SECOND_MS
const RETRY_MS = 20

/** Errors are told apart by SQLite's own words, since the library's `all` leaves out the result code. */
const LOCKED = /database is locked/
const NOT_THE_FILES_FAULT = /locked|readonly|disk is full|disk I\/O|unable to open|out of memory/

/** Loaded at the first search. A session whose files have been deleted by then does without the copy. */
let sqlite: typeof import("@photostructure/sqlite") | undefined

type Value = string | number | undefined

/** The copy cannot be used. `retry` says that a new attempt, on a new file, may work. */
export class HistoryFailure extends Error {
  readonly retry: boolean

  constructor(cause: unknown, retry: boolean) {
    super("The local copy of history cannot be used.", { cause })
    this.retry = retry
  }
}

/** Thrown inside a transaction for a row that SQLite accepts and that is not what was written. */
export class DamagedRow extends Error {}

/**
 * One SQLite file, shared by all processes of a home. It uses a rollback journal, because WAL works neither on a network
 * file system nor on a read-only one. No lock is held across an `await`.
 */
export class HistoryFile {
  readonly #path: string
  readonly #inode: number
  readonly #database: DatabaseSyncInstance
  readonly #statements = new Map<string, ReturnType<DatabaseSyncInstance["prepare"]>>()

  /**
   * `owner` names the person and the relay's epoch, since a restore reuses positions. Each version has its own file too,
   * since versions understand different mail.
   */
  static async open(home: string, owner: string): Promise<HistoryFile> {
    try {
      sqlite ??= await import("@photostructure/sqlite")
      const folder = homePath(home, "history")
      const path = join(folder, `${owner}-${VERSION}-${FORMAT}.sqlite`)
      makePrivateFolder(folder)
      if (statSync(folder).mode & 0o077) chmodSync(folder, 0o700)
      // SQLite gives its journal the mode of this file.
      if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: PRIVATE_FILE })
      return new HistoryFile(path, statSync(path).ino, new sqlite.DatabaseSync(path, { timeout: BLOCKING_WAIT_MS }))
    } catch (error) {
      throw new HistoryFailure(error, false)
    }
  }

  private constructor(path: string, inode: number, database: DatabaseSyncInstance) {
    this.#path = path
    this.#inode = inode
    this.#database = database
  }

  read<Result>(work: () => Result): Promise<Result> {
    // The select takes the lock at once. Met later, inside FTS5, a lock would look like damage.
    return this.#transaction("begin; select 1 from sqlite_schema limit 1", work)
  }

  write<Result>(work: () => Result): Promise<Result> {
    return this.#transaction("pragma secure_delete = on; pragma synchronous = normal; begin immediate", work)
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql)
    this.#statements.set(sql, statement)
    return statement.all(...values.map((value) => value ?? null)) as Row[]
  }

  /** Deletes the copies of other epochs, and those of other versions that no running session still writes. */
  async removeOthers(owner: string): Promise<void> {
    await this.read(() => {
      const folder = dirname(this.#path)
      for (const name of readdirSync(folder).filter((each) => !each.startsWith(basename(this.#path)))) {
        const path = join(folder, name)
        const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
        if (!name.startsWith(owner) || writtenAt < Date.now() - DAY_MS) rmSync(path, { force: true, recursive: true })
      }
    })
  }

  close(): void {
    this.#database.close()
  }

  async #transaction<Result>(begin: string, work: () => Result): Promise<Result> {
    for (const started = performance.now(); ; await pause(RETRY_MS * (0.5 + Math.random()))) {
      try {
        return this.#attempt(begin, work)
      } catch (error) {
        if (!LOCKED.test(String(error)) || performance.now() - started > LOCK_TIMEOUT_MS) throw this.#failure(error)
      }
    }
  }

  #attempt<Result>(begin: string, work: () => Result): Result {
    // A deleted file shares its journal's name with the one that replaces it, so it must not be touched again.
    if (this.#isDeleted()) throw new Error("The file was deleted.")
    try {
      this.#database.exec(begin)
      const result = work()
      this.#database.exec("commit")
      return result
    } finally {
      if (this.#database.isTransaction) this.#database.exec("rollback")
    }
  }

  #failure(error: unknown): HistoryFailure {
    const isSqlites = (error as NodeJS.ErrnoException).code === "ERR_SQLITE_ERROR"
    const damaged = error instanceof DamagedRow || (isSqlites && !NOT_THE_FILES_FAULT.test(String(error)))
    try {
      if (damaged && !this.#isDeleted()) for (const end of ["-journal", ""]) rmSync(this.#path + end, { force: true })
      return new HistoryFailure(error, this.#isDeleted())
    } catch (removal) {
      return new HistoryFailure(removal, false)
    }
  }

  #isDeleted(): boolean {
    return statSync(this.#path, { throwIfNoEntry: false })?.ino !== this.#inode
  }
}
