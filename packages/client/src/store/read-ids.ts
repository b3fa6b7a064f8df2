import { appendFileSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { type DeliveryId, groupBy, type RandomId } from "@crosstalk/protocol"
import { tryWrite } from "./client-log.ts"
import { ifPresent, makePrivateFolder, PRIVATE_FILE } from "./files.ts"
import { homePath } from "./home.ts"

/**
 * The deliveries that this device has shown, so that a lost acknowledgement or a replay shows nothing twice.
 * Spread over 1,024 small files: a look-up reads one and its older part, and always sees what other processes have added.
 */
export class ReadIds {
  readonly #home: string
  readonly #folder: string
  /** Those that the disk would not take. Other processes learn of them from the relay's mark alone. */
  readonly #unsaved = new Map<string, DeliveryId[]>()

  constructor(home: string) {
    this.#home = home
    this.#folder = homePath(home, "read")
  }

  has(id: DeliveryId): boolean {
    return this.#neighboursOf(id).includes(id)
  }

  hasMessage(id: RandomId): boolean {
    return this.#neighboursOf(id).some((delivery) => delivery.startsWith(`${id}.`))
  }

  add(ids: DeliveryId[]): void {
    for (const [file, group] of groupBy(ids, (id) => this.#fileOf(id))) {
      const saved = tryWrite(this.#home, "record a read", () => {
        makePrivateFolder(this.#folder)
        appendFileSync(file, `\n${group.join("\n")}`, { mode: PRIVATE_FILE })
      })
      if (!saved) this.#unsaved.set(file, group.concat(this.#unsaved.get(file) ?? []))
    }
  }

  #neighboursOf(id: string): DeliveryId[] {
    const file = this.#fileOf(id)
    // In this order, so that no id is missed while pruning renames the first to the second.
    return [file, olderIdsFile(file)]
      .flatMap((each) => ifPresent(each, (path) => readFileSync(path, "latin1"), "").split(/\s/))
      .concat(this.#unsaved.get(file) ?? [])
  }

  #fileOf(id: string): string {
    return join(this.#folder, `${id.slice(0, 2)}.ids`)
  }
}

/** Where pruning moves a file of ids, until the relay can hold none of their messages. */
export function olderIdsFile(file: string): string {
  return `${file}.old`
}
