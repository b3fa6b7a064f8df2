import { appendFileSync, readFileSync, renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import { groupBy, randomId } from "@crosstalk/protocol"
import type { Letter } from "../mail/letter.ts"
import { plural } from "../text/words.ts"
import { PRIVATE_FILE, unlessMissing } from "./files.ts"

/** What agents read with nobody at the keyboard. On disk, since the next prompt may be on Monday, in another session. */
export class AwayLog {
  readonly #path: string

  constructor(home: string) {
    this.#path = join(home, "read-while-away")
  }

  add(letters: Letter[]): void {
    appendFileSync(this.#path, letters.map(({ from, message }) => `${from} ${message.kind}\n`).join(""), {
      mode: PRIVATE_FILE,
    })
  }

  /** One line for the human, given once. */
  take(): string | undefined {
    const mine = `${this.#path}.${randomId()}`
    unlessMissing(() => renameSync(this.#path, mine), undefined)
    const text = unlessMissing(() => readFileSync(mine, "utf8"), "")
    rmSync(mine, { force: true })
    const entries = [...text.matchAll(/^(\S+) (\S+)$/gm)].map(([, from = "", kind = ""]) => ({ from, kind }))
    if (entries.length === 0) return undefined
    const kinds = [...groupBy(entries, ({ kind }) => kind)].map(([kind, group]) => plural(group.length, kind))
    const senders = [...new Set(entries.map(({ from }) => from))]
    return `While you were away, your agent read ${kinds.join(", ")} from ${senders.join(", ")}.`
  }
}
