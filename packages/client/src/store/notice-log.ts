import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { DAY_MS, HOUR_MS } from "@crosstalk/protocol"
import { tryWrite } from "./client-log.ts"
import { makePrivateFolder, PRIVATE_FILE, unlessMissing } from "./files.ts"
import { homePath } from "./home.ts"

export interface NoticeRecord {
  at: number
  handles: string[]
  /** Whether strangers alone caused it. */
  strangers: boolean
}

/** The notices that other people have caused on this machine, one file an hour, shared by all its sessions. */
export class NoticeLog {
  readonly #home: string
  readonly #folder: string
  /** Those that the disk would not take. They still count against this session's budgets. */
  #unsaved: NoticeRecord[] = []
  #tidiedHour = 0

  constructor(home: string) {
    this.#home = home
    this.#folder = homePath(home, "notices")
  }

  add(record: NoticeRecord): void {
    const hour = Math.floor(record.at / HOUR_MS)
    const line = `${record.at} ${record.strangers ? "strangers" : "peers"} ${record.handles.join()}\n`
    const saved = tryWrite(this.#home, "count a notice", () => {
      makePrivateFolder(this.#folder)
      appendFileSync(join(this.#folder, String(hour)), line, { mode: PRIVATE_FILE })
    })
    if (!saved) {
      this.#unsaved = [...this.#unsaved.filter(({ at }) => at > record.at - DAY_MS), record]
      return
    }
    if (this.#tidiedHour === hour) return
    this.#tidiedHour = hour
    for (const name of readdirSync(this.#folder))
      if (Number(name) < hour - DAY_MS / HOUR_MS) rmSync(join(this.#folder, name), { force: true })
  }

  /** At most a day's. */
  within(periodMs: number, now: number): NoticeRecord[] {
    const first = Math.floor((now - periodMs) / HOUR_MS)
    const hours = Array.from({ length: Math.floor(now / HOUR_MS) - first + 1 }, (_, index) => first + index)
    return hours
      .flatMap((hour) => [
        ...unlessMissing(() => readFileSync(join(this.#folder, String(hour)), "utf8"), "").matchAll(
          /^(\d+) (\w+) (\S+)$/gm,
        ),
      ])
      .map(([, at, who, handles = ""]) => ({
        at: Number(at),
        strangers: who === "strangers",
        handles: handles.split(","),
      }))
      .concat(this.#unsaved)
      .filter(({ at }) => at > now - periodMs)
  }
}
