import { readJson, tryWrite, writeJson } from "@crosstalk/client"
import { homePath } from "@crosstalk/client/home"
import * as z from "zod"

/** A tab that slept through a few restarts still gets back in. */
const KEYS_KEPT = 8

const LastRunFile = z.object({ port: z.int().min(0).max(65_535), keys: z.array(z.string()) })

/** What a tab needs of the next run in order to carry on: the same port, and that its key is known. */
export class LastRun {
  readonly #home: string
  #saved: z.infer<typeof LastRunFile>

  constructor(home: string) {
    this.#home = home
    this.#saved = readJson(homePath(home, "inbox"), LastRunFile, undefined) ?? { port: 0, keys: [] }
  }

  get port(): number {
    return this.#saved.port
  }

  get keys(): string[] {
    return this.#saved.keys
  }

  keepPort(port: number): void {
    if (port !== this.port) this.#save({ port })
  }

  keepKey(key: string): void {
    if (!this.keys.includes(key)) this.#save({ keys: [...this.keys, key].slice(-KEYS_KEPT) })
  }

  forgetKey(key: string): void {
    this.#save({ keys: this.keys.filter((each) => each !== key) })
  }

  #save(change: Partial<z.infer<typeof LastRunFile>>): void {
    this.#saved = { ...this.#saved, ...change }
    tryWrite(this.#home, "remember the inbox's port", () => writeJson(homePath(this.#home, "inbox"), this.#saved))
  }
}
