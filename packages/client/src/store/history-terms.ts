/**
 * The terms of the full-text index: each run of one, two or three characters in a word. So any part of a word is found,
 * in scripts with no spaces too. SQLite's own trigram tokenizer misses words of one or two characters.
 */
const LONGEST_TERM = 3
/** A few terms narrow a search enough, and each candidate is then checked against the whole words. */
const MAX_QUERY_TERMS = 24
const PRIVATE_USE_AREA = 0xe000

export function indexTerms(text: string): string {
  const terms = new Set<string>()
  for (const word of new Set(text.split(" "))) {
    const characters = charactersOf(word)
    for (let length = 1; length <= LONGEST_TERM; length++) for (const term of runs(characters, length)) terms.add(term)
  }
  return [...terms].join(" ")
}

/** An FTS5 query that matches at least every text which holds all the words. */
export function queryTerms(words: string[]): string {
  const all = words.map(charactersOf).flatMap((word) => runs(word, Math.min(word.length, LONGEST_TERM)))
  const terms = [...new Set(all)]
  const step = Math.ceil(terms.length / MAX_QUERY_TERMS)
  return terms.flatMap((term, index) => (index % step === 0 ? `"${term}"` : [])).join(" ")
}

/** ASCII punctuation is moved out of ASCII, where the tokenizer would split at it and a query could read it as syntax. */
function charactersOf(word: string): string[] {
  return [...word.replace(/[^a-z0-9\P{ASCII}]/gu, (mark) => String.fromCharCode(PRIVATE_USE_AREA + mark.charCodeAt(0)))]
}

function runs(characters: string[], length: number): string[] {
  const found: string[] = []
  for (let start = 0; start + length <= characters.length; start++) {
    let run = ""
    for (let index = start; index < start + length; index++) run += characters[index]
    found.push(run)
  }
  return found
}
