import { validateMnemonic } from "@scure/bip39"
import { wordlist } from "@scure/bip39/wordlists/english.js"
import type { Hit } from "./hit.ts"

export const PHRASE_WORDS = 12
/** Room for a line break, an indent and a number. */
const MAX_GAP_CHARS = 16
/** Fewer is a test vector or a table, and not chance. */
const MIN_DISTINCT_WORDS = 9

let known: Set<string> | undefined

/** Twelve words of the list in a row, in any case and spacing, whose checksum holds. */
export function phraseHits(text: string): Hit[] {
  known ??= new Set(wordlist)
  const hits: Hit[] = []
  let run: { word: string; index: number }[] = []
  let end = 0
  for (const { 0: typed, index } of text.matchAll(/[a-z]+/gi)) {
    const word = typed.toLowerCase()
    const listed = known.has(word)
    if (run.length > 0 && (!listed || index - end > MAX_GAP_CHARS)) run = []
    if (!listed) continue
    end = index + typed.length
    if (run.push({ word, index }) < PHRASE_WORDS) continue
    const words = run.map((each) => each.word)
    const start = run.shift()?.index ?? index
    if (new Set(words).size < MIN_DISTINCT_WORDS || isAlphabetical(words)) continue
    if (validateMnemonic(words.join(" "), wordlist)) hits.push({ index: start, what: "a recovery phrase" })
  }
  return hits
}

/** As in a dictionary, give or take one word. One phrase in 100,000 is so by chance. */
function isAlphabetical(words: string[]): boolean {
  return words.filter((word, at) => word < (words[at - 1] ?? "")).length <= 1
}
