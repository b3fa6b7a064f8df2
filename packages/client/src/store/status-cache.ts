/** The status line, and the file in which a live session caches it. It runs often, so it imports nothing heavy. */

import { existsSync, readFileSync } from "node:fs"
import { replaceFile } from "../base/disk.ts"
import { isRunning } from "../base/platform.ts"
import { accountFolders } from "./account-folders.ts"
import { homePath } from "./home.ts"

/** A session writes it at least twice in this time. */
export const STATUS_LIFETIME_MS = 60_000
/** How long a command's reading stands in for an account that has no session. */
const READING_LIFETIME_MS = STATUS_LIFETIME_MS / 4
const PREFIX = "crosstalk: "

/** One line for all of a home's accounts. */
export function joinStatusLines(lines: { name: string; line: string }[]): string {
  if (lines.length === 1) return lines.map(({ line }) => line).join()
  return PREFIX + lines.map(({ name, line }) => `${name} ${line.slice(PREFIX.length)}`).join(" | ")
}

/** Undefined unless a session is open, and every account has been heard from lately. */
export function cachedStatusLine(home: string): string | undefined {
  const cached = accountFolders(home).map(({ name, home }) => ({ name, ...new StatusCache(home).read() }))
  const lines = cached.flatMap(({ name, line }) => (line ? { name, line } : []))
  return lines.length === cached.length && cached.some(({ live }) => live) ? joinStatusLines(lines) : undefined
}

export class StatusCache {
  readonly #path: string

  constructor(home: string) {
    this.#path = homePath(home, "statusLine")
  }

  /** Sessions update the cache only once someone has asked for the status line. */
  get wanted(): boolean {
    return existsSync(this.#path)
  }

  /** A command gives no `pid`, since it will not keep the line fresh. */
  write(line: string, pid = 0): void {
    replaceFile(this.#path, `${pid} ${Date.now()} ${line}`, { mode: 0o600 })
  }

  /** Undefined unless it was written lately, by a command or by a session that is `live`. */
  read(): { line: string; live: boolean } | undefined {
    const [, pid, at, line] = /^(\d+) (\d+) (.+)$/.exec(this.wanted ? readFileSync(this.#path, "utf8") : "") ?? []
    const live = Number(pid) > 0
    const isFresh = Math.abs(Date.now() - Number(at)) < (live ? STATUS_LIFETIME_MS : READING_LIFETIME_MS)
    return line && isFresh && (!live || isRunning(Number(pid))) ? { line, live } : undefined
  }
}
