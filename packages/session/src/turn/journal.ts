/**
 * A session's turn state, kept as the events that made it, one JSON line each. The MCP server, the host's command
 * hooks and any crosstalk command in the agent's shell all append to it, so none can undo another's write, and the
 * guard outlives each of them. Hooks load this often, so it imports nothing heavy.
 */

import { randomUUID } from "node:crypto"
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import { replaceFile } from "@crosstalk/client/disk"
import { homePath } from "@crosstalk/client/home"
import { isRunning } from "@crosstalk/client/platform"
import { FRESH, isGuarded, step, type TurnEvent, type TurnState } from "./state.ts"

const EVENTS = ".turns"
/** Holds the id of the server's process. */
const OWNER = ".owner"
/** Exists while the session is guarded, so that a hook can tell without reading anything. */
export const GUARDED = ".guarded"
const COMPACT_ABOVE_BYTES = 64 * 1024
const PRIVATE = { mode: 0o600 }

/** Where the processes that one host has started meet. */
export function runFolder(home: string, hostPid: number): string {
  return join(homePath(home, "run"), String(hostPid))
}

export function sweepRunFolders(home: string): void {
  for (const name of namesIn(homePath(home, "run")))
    if (!isRunning(Number(name))) rmSync(join(homePath(home, "run"), name), { recursive: true, force: true })
}

export class Journal {
  readonly #folder: string
  readonly #stem: string
  #state = FRESH
  #bytesRead = 0

  private constructor(folder: string, name: string) {
    this.#folder = folder
    this.#stem = join(folder, name)
  }

  /** One for each server that the host has started. */
  static allIn(folder: string): Journal[] {
    return namesIn(folder)
      .filter((name) => name.endsWith(EVENTS))
      .map((name) => new Journal(folder, name.slice(0, -EVENTS.length)))
  }

  /** For a server. It takes over the journal of one that has ended, since the model remembers what that one showed. */
  static claim(folder: string): Journal {
    const journal = Journal.allIn(folder).find((each) => !each.#hasOwner()) ?? new Journal(folder, randomUUID())
    journal.#write(() => writeFileSync(journal.#stem + OWNER, String(process.pid), PRIVATE))
    journal.#write(() => appendFileSync(journal.#stem + EVENTS, "", PRIVATE))
    return journal
  }

  get state(): TurnState {
    const size = statSync(this.#stem + EVENTS, { throwIfNoEntry: false })?.size ?? 0
    if (size > this.#bytesRead) this.#catchUp()
    return this.#state
  }

  record(event: TurnEvent): void {
    const before = this.state
    // Through JSON, as every reader will see it.
    const line = JSON.stringify(event)
    const after = step(before, JSON.parse(line))
    if (isDeepStrictEqual(before, after)) return
    if (isGuarded(after)) this.#markGuarded()
    // The line break comes first too, so that a line which a full disk cut short spoils no other.
    if (!this.#write(() => appendFileSync(this.#stem + EVENTS, `\n${line}\n`, PRIVATE))) this.#state = after
    if (!isGuarded(before) || isGuarded(after)) return
    this.#write(() => rmSync(this.#stem + GUARDED, { force: true }))
    // Another process may have guarded it again meanwhile.
    if (isGuarded(this.state)) this.#markGuarded()
  }

  /**
   * Only the server calls this, at a human's prompt. An event that another process appends meanwhile is lost, but the
   * prompt makes it obsolete.
   */
  compact(): void {
    if (this.#bytesRead < COMPACT_ABOVE_BYTES) return
    const line = `${JSON.stringify({ type: "changed", to: this.state } satisfies TurnEvent)}\n`
    this.#write(() => {
      replaceFile(this.#stem + EVENTS, line, PRIVATE)
      this.#bytesRead = Buffer.byteLength(line)
    })
  }

  release(): void {
    this.#write(() => rmSync(this.#stem + OWNER, { force: true }))
  }

  #catchUp(): void {
    const bytes = readFrom(this.#stem + EVENTS, this.#bytesRead)
    const whole = bytes.lastIndexOf("\n") + 1
    this.#bytesRead += whole
    for (const line of bytes.toString("utf8", 0, whole).split("\n").filter(Boolean)) {
      try {
        this.#state = step(this.#state, JSON.parse(line))
      } catch {
        // A line that was cut short was never recorded.
      }
    }
  }

  #hasOwner(): boolean {
    const path = this.#stem + OWNER
    return existsSync(path) && isRunning(Number(readFileSync(path, "utf8")))
  }

  #markGuarded(): void {
    if (!existsSync(this.#stem + GUARDED)) this.#write(() => writeFileSync(this.#stem + GUARDED, "", PRIVATE))
  }

  /** Says whether it worked. On a disk that cannot be written, the server still guards from memory. */
  #write(change: () => void): boolean {
    try {
      if (!existsSync(this.#folder)) mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
      change()
      return true
    } catch {
      return false
    }
  }
}

function readFrom(path: string, position: number): Buffer {
  const descriptor = openSync(path, "r")
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(descriptor).size - position))
    return bytes.subarray(0, readSync(descriptor, bytes, { position }))
  } finally {
    closeSync(descriptor)
  }
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : []
}
