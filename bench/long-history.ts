import assert from "node:assert/strict"
import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { homePath } from "@crosstalk/client/home"
import { HistoryTables } from "../packages/client/src/store/history.ts"
import { HistoryFile } from "../packages/client/src/store/history-file.ts"
import { END } from "../packages/client/src/store/history-gaps.ts"
import { indexTerms } from "../packages/client/src/store/history-terms.ts"
import { uniqueText } from "./mail.ts"

const ROWS_AT_ONCE = 256

/**
 * A short cut to a long history: adds rows straight to a home's copy until it holds `count`, each a clone of the newest
 * under a text of its own. The relay never had them, and the copy takes in no more mail. Gives the file's size.
 */
export async function padCopy(home: string, count: number): Promise<number> {
  const folder = homePath(home, "history")
  const [name = ""] = readdirSync(folder)
  const file = await HistoryFile.open(home, name.split("-", 2).join("-"))
  const tables = await HistoryTables.in(file)
  const everything = { after: 0, before: END, since: 0 }
  const [newest] = await file.read(() => tables.find({}, everything, 1))
  assert(newest, "The copy is empty.")
  let { position } = newest.mail
  for (let left = count - (await file.read(() => tables.count(everything))); left > 0; ) {
    await file.write(() => {
      for (let row = 0; row < ROWS_AT_ONCE && left > 0; row++, left--) {
        const text = `paul main is safe to rebase on ${uniqueText(100)}`
        const mail = { ...newest.mail, position: ++position }
        tables.put({ ...newest, mail, thread: uniqueText(16), text, terms: indexTerms(text) })
      }
    })
  }
  const gaps = [{ after: position, before: END }]
  await file.write(() => tables.advance(() => ({ gaps, settled: position, comparedAt: Date.now() })))
  file.close()
  return statSync(join(folder, name)).size
}
