/**
 * The folder through which the MCP process and the command hooks of one Claude Code process meet.
 * A notice is a file. Whoever removes it has it, so it is delivered once or taken back, never both.
 * Hooks start often, so this imports nothing heavy.
 */
import { existsSync, readdirSync, readFileSync, renameSync, unlinkSync, watch, writeFileSync } from "node:fs"
import { join } from "node:path"
import { makeFolder, replaceFile } from "@crosstalk/client/disk"
import { isRunning } from "@crosstalk/client/platform"
import { runFolder } from "@crosstalk/session/turn"

const POLL_MS = 250
const NOTICE = /^\d+\.notice$/

export class HookMailbox {
  /** Claude Code watches this file, and runs a hook when it changes. */
  readonly bell: string
  readonly #folder: string
  readonly #ownNotice: string
  readonly #waiter: string

  constructor(home: string, hostPid: number) {
    this.#folder = runFolder(home, hostPid)
    this.bell = join(this.#folder, "crosstalk-bell")
    this.#ownNotice = join(this.#folder, `${process.pid}.notice`)
    this.#waiter = join(this.#folder, "waiter")
    attempt(() => makeFolder(this.#folder))
  }

  /** Polls where the system has run out of file watches. */
  watch(onChange: () => void): { close(): void } {
    const watcher = attempt(() => watch(this.#folder, onChange).on("error", onChange))
    if (watcher) return watcher
    const timer = setInterval(onChange, POLL_MS)
    return { close: () => clearInterval(timer) }
  }

  post(notice: string): void {
    makeFolder(this.#folder)
    replaceFile(this.#ownNotice, notice)
  }

  get posted(): boolean {
    return existsSync(this.#ownNotice)
  }

  /** Removes the posted notice. False if a hook has already collected it. */
  takeBack(): boolean {
    return attempt(() => unlinkSync(this.#ownNotice)) !== FAILED
  }

  /** Takes the posted notice, unless its server has died: the model could not then read the mail. */
  collect(): string | undefined {
    for (const name of readdirSync(this.#folder).filter(
      (file) => NOTICE.test(file) && isRunning(Number.parseInt(file, 10)),
    )) {
      const path = join(this.#folder, name)
      const mine = `${path}.${process.pid}`
      if (attempt(() => renameSync(path, mine)) === FAILED) continue
      const notice = readFileSync(mine, "utf8")
      unlinkSync(mine)
      return notice
    }
    return undefined
  }

  /** Creates the bell file without triggering its hook. */
  fitBell(): void {
    attempt(() => writeFileSync(this.bell, "", { flag: "wx" }))
  }

  get hasBell(): boolean {
    return existsSync(this.bell)
  }

  ring(): void {
    attempt(() => writeFileSync(this.bell, String(Date.now())))
  }

  get hasWaiter(): boolean {
    const pid = this.waiterPid
    return pid !== undefined && isRunning(pid)
  }

  /** The waiter is the hook that blocks until a notice is posted. Older waiters exit when they see a newer one. */
  becomeWaiter(): void {
    attempt(() => replaceFile(this.#waiter, String(process.pid)))
  }

  get waiterPid(): number | undefined {
    return Number(attempt(() => readFileSync(this.#waiter, "utf8"))) || undefined
  }
}

const FAILED = null

/** For file operations that can lose a race with another process, or meet a disk that cannot be written. */
function attempt<Value>(step: () => Value): Value | typeof FAILED {
  try {
    return step()
  } catch {
    return FAILED
  }
}
