import { existsSync, rmSync } from "node:fs"
import { join } from "node:path"
import type { PersonId } from "@crosstalk/protocol"
import { writeJson } from "./files.ts"

/** The peers whose messages may start a turn with no guard. It is this machine's choice, and read afresh each time. */
export class Trust {
  readonly #folder: string

  constructor(home: string) {
    this.#folder = join(home, "trusted")
  }

  has(person: PersonId): boolean {
    return existsSync(this.#fileOf(person))
  }

  set(person: PersonId, trusted: boolean): void {
    if (trusted) writeJson(this.#fileOf(person), {})
    else rmSync(this.#fileOf(person), { force: true })
  }

  #fileOf(person: PersonId): string {
    return join(this.#folder, `${person}.json`)
  }
}
