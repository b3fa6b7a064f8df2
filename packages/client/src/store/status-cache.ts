/** The status line, and the file in which a live session caches it. It runs often, so it imports nothing heavy. */

import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { replaceFile } from "../base/disk.ts"
import { isRunning } from "../base/platform.ts"
import { homePath } from "./home.ts"

/** A session writes it at least twice in this time. */
export const STATUS_LIFETIME_MS = 60_000

export class StatusCache {
  readonly #path: string

  constructor(home: string) {
    this.#path = homePath(home, "statusLine")
  }

  /** Sessions update the cache only once someone has asked for the status line. */
  get wanted(): boolean {
    return existsSync(this.#path)
  }

  want(): void {
    writeFileSync(this.#path, "", { flag: "a", mode: 0o600 })
  }

  write(line: string): void {
    replaceFile(this.#path, `${process.pid} ${Date.now()} ${line}`, { mode: 0o600 })
  }

  /** Undefined unless a live session wrote it lately. */
  read(): string | undefined {
    const [, pid, at, line] = /^(\d+) (\d+) (.+)$/.exec(this.wanted ? readFileSync(this.#path, "utf8") : "") ?? []
    return line && Math.abs(Date.now() - Number(at)) < STATUS_LIFETIME_MS && isRunning(Number(pid)) ? line : undefined
  }
}
