import { join } from "node:path"
import { HOUR_MS, hashOf } from "@crosstalk/protocol"
import * as z from "zod"
import { makeFolder, replaceFile } from "../base/disk.ts"
import { tryWrite } from "./client-log.ts"
import { hasJoined } from "./device.ts"
import { PRIVATE_FILE, readJson } from "./files.ts"
import { homePath } from "./home.ts"

const AnswerFile = z.object({ stamp: z.string(), answer: z.array(z.string()) })

/** What git last said of each checkout. Starting git would take a fifth of a command's time. */
export class GitAnswers {
  readonly #home: string

  constructor(home: string) {
    this.#home = home
  }

  /** The kept answer, if `stamp` is the same and the hour too. Otherwise it asks. Undefined, a failure, is not kept. */
  async to(question: string, stamp: string, ask: () => Promise<string[] | undefined>): Promise<string[] | undefined> {
    const folder = homePath(this.#home, "gitAnswers")
    const path = join(folder, `${hashOf(question)}.json`)
    // The hour covers what no stamp does, such as a file that git's settings include.
    const current = hashOf(`${stamp} ${Math.floor(Date.now() / HOUR_MS)}`)
    const kept = keptIn(path)
    if (kept?.stamp === current) return kept.answer
    const answer = await ask()
    if (answer && hasJoined(this.#home))
      tryWrite(this.#home, "keep git's answer", () => {
        makeFolder(folder)
        replaceFile(path, JSON.stringify({ stamp: current, answer }), { mode: PRIVATE_FILE })
      })
    return answer
  }
}

/** Undefined for whatever reason it cannot be read: git can be asked again. */
function keptIn(path: string): z.infer<typeof AnswerFile> | undefined {
  try {
    return readJson(path, AnswerFile, undefined)
  } catch {
    return undefined
  }
}
