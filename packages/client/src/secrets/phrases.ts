import { validateMnemonic } from "@scure/bip39"
import { wordlist } from "@scure/bip39/wordlists/english.js"
import type { Hit } from "./hit.ts"

export const PHRASE_WORDS = 12
/** Room for a line break, an indent and a number. */
const MAX_GAP_CHARS = 16
/** Fewer is a test vector or a table, and not chance. */
const MIN_DISTINCT_WORDS = 9

/** Of the shortest words, which have three letters. */
const MIN_PHRASE_CHARS = PHRASE_WORDS * 4 - 1

const WORD = /[a-z]+/gi
/** With as much of its start as a listed word can have, for a search that begins inside it. */
const WHOLE_WORD = /(?<=([a-z]{0,8}))[a-z]+/gi

let known: Set<string> | undefined

function isListed(word: string): boolean {
  known ??= new Set(wordlist)
  return known.has(word)
}

/** Twelve words of the list in a row, in any case and spacing, whose checksum holds. */
export function phraseHits(text: string): Hit[] {
  const hits: Hit[] = []
  let run: { word: string; index: number }[] = []
  let end = 0
  WORD.lastIndex = 0
  for (let found = WORD.exec(text); found; found = WORD.exec(text)) {
    const { 0: typed, index } = found
    const word = typed.toLowerCase()
    const listed = isListed(word)
    if (run.length > 0 && (!listed || index - end > MAX_GAP_CHARS)) run = []
    if (!listed) {
      WORD.lastIndex = skipToPossiblePhrase(text, WORD.lastIndex)
      continue
    }
    end = index + typed.length
    if (run.push({ word, index }) < PHRASE_WORDS) continue
    const words = run.map((each) => each.word)
    const start = run.shift()?.index ?? index
    if (new Set(words).size < MIN_DISTINCT_WORDS || isAlphabetical(words)) continue
    if (validateMnemonic(words.join(" "), wordlist)) hits.push({ index: start, what: "a recovery phrase" })
  }
  return hits
}

/** No phrase fits between two unlisted words that are closer than its least length, so the words between are not read. */
function skipToPossiblePhrase(text: string, endOfUnlisted: number): number {
  for (let from = endOfUnlisted; ; from = WHOLE_WORD.lastIndex) {
    WHOLE_WORD.lastIndex = from + MIN_PHRASE_CHARS
    const found = WHOLE_WORD.exec(text)
    if (!found) return text.length
    if (isListed((found[1] + found[0]).toLowerCase())) return from
  }
}

/** As in a dictionary, give or take one word. One phrase in 100,000 is so by chance. */
function isAlphabetical(words: string[]): boolean {
  return words.filter((word, at) => word < (words[at - 1] ?? "")).length <= 1
}
