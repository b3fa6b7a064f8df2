import { appendFileSync, readFileSync } from "node:fs"
import { MAX_KEPT_RULINGS, parseJson, Ruling } from "@crosstalk/protocol"
import { tryWrite } from "./client-log.ts"
import { ifPresent, PRIVATE_FILE } from "./files.ts"
import { homePath } from "./home.ts"

/** The removals and promotions that this machine has made or seen, one to a line, oldest first. */
function readRulings(home: string): Ruling[] {
  const lines = ifPresent(homePath(home, "rulings"), (path) => readFileSync(path, "utf8"), "").split("\n")
  return lines.flatMap((line) => (line && parseJson(Ruling, line)) || [])
}

export function latestRulings(home: string): Ruling[] | undefined {
  const rulings = readRulings(home).slice(-MAX_KEPT_RULINGS)
  return rulings.length > 0 ? rulings : undefined
}

export function keepRulings(home: string, rulings: Ruling[]): void {
  const kept = rulings.length > 0 ? readRulings(home) : []
  const added = rulings.filter(
    (each) => !kept.some(({ ruling, person }) => ruling === each.ruling && person === each.person),
  )
  if (added.length === 0) return
  // The line break comes first, to end a line that a full disk cut short.
  const lines = added.map((each) => `\n${JSON.stringify(each)}`).join("")
  tryWrite(home, "keep a ruling", () =>
    appendFileSync(homePath(home, "rulings"), lines, { mode: PRIVATE_FILE, flush: true }),
  )
}
