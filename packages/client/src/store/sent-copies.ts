import { readdirSync, renameSync, rmSync } from "node:fs"
import { basename, join } from "node:path"
import { DAY_MS, type RandomId, type Result, SENT_KEPT_MS, type Voucher } from "@crosstalk/protocol"
import { createFile } from "../base/disk.ts"
import { syncFolder } from "../base/platform.ts"
import { logFailure } from "./client-log.ts"
import { ifPresent, jsonFilesIn, makePrivateFolder, PRIVATE_FILE, unlessMissing } from "./files.ts"
import { homePath } from "./home.ts"

const NAME = /^(\d+)-([0-9a-v]{16})(?:-(\w{1,100}))?\.json$/

export interface SentCopy {
  id: RandomId
  /** A copy that 0.1.0 kept has none. */
  voucher: Voucher | undefined
  /** About when the relay stored it. */
  at: number
  path: string
}

/** Sealed mail that the relay has acknowledged, one folder a day, by the relay's clock. A file's name is `TIME-ID-VOUCHER.json`, so that asking whether the relay still has it opens no file. */
export class SentCopies {
  readonly #home: string
  readonly #folder: string
  #today: number | undefined
  #lastOrder = 0

  constructor(home: string) {
    this.#home = home
    this.#folder = homePath(home, "sent")
  }

  /** No fsync, and errors are ignored: the relay has the message, and this is only a second copy. */
  keep({ storedAt, id, voucher }: Result<"send">, content: Iterable<string>): void {
    const day = Math.floor(storedAt / DAY_MS)
    this.#lastOrder = Math.max(storedAt, this.#lastOrder + 1)
    try {
      if (day !== this.#today) this.#turnTo(day)
      const name = `${String(this.#lastOrder).padStart(15, "0")}-${id}-${voucher}.json`
      createFile(join(this.#folder, String(day), name), content, { mode: PRIVATE_FILE })
    } catch (error) {
      logFailure(this.#home, "keep a sent copy", error)
      this.#today = undefined
    }
  }

  /** Oldest first. */
  all(): SentCopy[] {
    return this.#days().flatMap((day) => this.#namesOn(day).map((name) => this.#copy(day, name)))
  }

  last(): SentCopy | undefined {
    for (const day of this.#days().reverse()) {
      const name = this.#namesOn(day).at(-1)
      if (name) return this.#copy(day, name)
    }
    return undefined
  }

  /** They go ahead of whatever is queued there, as they did the first time. */
  moveInto(outbox: string, copies: SentCopy[]): void {
    makePrivateFolder(outbox)
    for (const { path } of copies) unlessMissing(() => renameSync(path, join(outbox, `0-${basename(path)}`)), undefined)
    syncFolder(outbox)
  }

  #namesOn(day: string): string[] {
    return jsonFilesIn(join(this.#folder, day)).filter((name) => NAME.test(name))
  }

  #copy(day: string, name: string): SentCopy {
    const [, order, id = "", voucher] = NAME.exec(name) ?? []
    return { id, voucher, at: Math.min(Number(order), (Number(day) + 1) * DAY_MS), path: join(this.#folder, day, name) }
  }

  #turnTo(today: number): void {
    makePrivateFolder(join(this.#folder, String(today)))
    this.#today = today
    for (const day of this.#days().filter((name) => Number(name) < today - SENT_KEPT_MS / DAY_MS)) {
      rmSync(join(this.#folder, day), { recursive: true, force: true })
    }
  }

  #days(): string[] {
    return ifPresent(this.#folder, (path) => readdirSync(path), [])
      .filter((name) => /^\d+$/.test(name))
      .sort()
  }
}
