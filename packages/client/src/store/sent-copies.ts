import { readdirSync, renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import { DAY_MS, type RandomId, SENT_KEPT_MS } from "@crosstalk/protocol"
import { createFile } from "../base/disk.ts"
import { syncFolder } from "../base/platform.ts"
import { logFailure } from "./client-log.ts"
import { jsonFilesIn, makePrivateFolder, PRIVATE_FILE, unlessMissing } from "./files.ts"
import { homePath } from "./home.ts"

/** Sealed mail that the relay has acknowledged, one folder a day, by the relay's clock. */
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
  keep(storedAt: number, id: RandomId, file: object): void {
    const day = Math.floor(storedAt / DAY_MS)
    this.#lastOrder = Math.max(storedAt, this.#lastOrder + 1)
    try {
      if (day !== this.#today) this.#turnTo(day)
      const name = `${String(this.#lastOrder).padStart(15, "0")}-${id}.json`
      createFile(join(this.#folder, String(day), name), JSON.stringify(file), { mode: PRIVATE_FILE })
    } catch (error) {
      logFailure(this.#home, "keep a sent copy", error)
      this.#today = undefined
    }
  }

  /** They go ahead of whatever is queued there, as they did the first time. */
  moveInto(outbox: string): void {
    makePrivateFolder(outbox)
    for (const day of this.#days()) {
      for (const name of jsonFilesIn(join(this.#folder, day))) {
        unlessMissing(() => renameSync(join(this.#folder, day, name), join(outbox, `0-${name}`)), undefined)
      }
    }
    syncFolder(outbox)
  }

  #turnTo(today: number): void {
    makePrivateFolder(join(this.#folder, String(today)))
    this.#today = today
    for (const day of this.#days().filter((name) => Number(name) < today - SENT_KEPT_MS / DAY_MS)) {
      rmSync(join(this.#folder, day), { recursive: true, force: true })
    }
  }

  #days(): string[] {
    return unlessMissing(() => readdirSync(this.#folder), []).filter((name) => /^\d+$/.test(name))
  }
}
