import { rmSync } from "node:fs"
import { join } from "node:path"
import { CODE_LIFETIME_MS, randomId, Timestamp } from "@crosstalk/protocol"
import * as z from "zod"
import { jsonFilesIn, readJson, writeJson } from "./files.ts"
import { homePath } from "./home.ts"

const CodeFile = z.object({ words: z.string().regex(/^[a-z-]+$/), until: Timestamp })

/** Device codes that are waiting on this machine. Whoever gets one becomes this person, so no message may carry it. */
export class LiveCodes {
  readonly #folder: string

  constructor(home: string) {
    this.#folder = homePath(home, "codes")
  }

  /** Gives the function that forgets it. */
  remember(words: string): () => void {
    const path = join(this.#folder, `${randomId()}.json`)
    writeJson(path, { words, until: Date.now() + CODE_LIFETIME_MS })
    return () => rmSync(path, { force: true })
  }

  /** Patterns that find each code's words, however they are spaced. */
  patterns(): RegExp[] {
    return jsonFilesIn(this.#folder)
      .flatMap((name) => readJson(join(this.#folder, name), CodeFile, "Delete it.") ?? [])
      .filter(({ until }) => until > Date.now())
      .map(({ words }) => new RegExp(words.replaceAll("-", "[^a-z]{0,9}"), "i"))
  }
}
