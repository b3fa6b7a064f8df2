import { badInput, type Message } from "@crosstalk/protocol"
import { type ReceivedMessage, threadOf } from "./received.ts"

/** Letters that Unicode does not decompose, and the sigma that ends a word. */
const PLAIN: Record<string, string> = { ø: "o", ł: "l", đ: "d", ħ: "h", ς: "σ", ß: "ss", ı: "i", æ: "ae", œ: "oe" }
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g")

/** Without case or accents. Korean syllables are put together again, or one would match inside another. */
export function folded(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter)
    .normalize("NFC")
}

/** The folded words of a query, of which there is at least one. */
export function searchWords(typed: string): string[] {
  const words = wordsIn(typed)
  if (words.length === 0) throw badInput("Give at least one word to search for.")
  return words
}

/** Gives a test of whether a text holds every typed word, whatever the case or accents. */
export function matcher(typed: string): (text: string) => boolean {
  const words = searchWords(typed)
  return (text) => {
    const haystack = folded(text)
    return words.every((word) => haystack.includes(word))
  }
}

/** Where each typed word first stands in a text, and how it is spelled there. */
export function matchesIn(text: string, typed: string): { at: number; spelling: string }[] {
  const starts: number[] = []
  let haystack = ""
  for (const { 0: letter, index } of text.matchAll(/\P{M}\p{M}*/gu)) {
    haystack += letter < "\x80" && letter.length === 1 ? letter.toLowerCase() : folded(letter)
    while (starts.length < haystack.length) starts.push(index)
  }
  return searchWords(typed).flatMap((word) => {
    const found = haystack.indexOf(word)
    const at = starts[found]
    return at === undefined ? [] : { at, spelling: text.slice(at, starts[found + word.length]) }
  })
}

/** The folded words by which a message is found, with spaces between. */
export function searchableText({ from, room, message }: ReceivedMessage): string {
  const { text, origin, thread, topic, fromAgent, handoff, decision, slices = [] } = message.content
  const labels = [from, room, ...Object.values(origin), thread, topic, fromAgent]
  const files = [...(handoff?.files ?? []), ...slices.flatMap(({ label, files = [] }) => [label, ...files])]
  return wordsIn([text, handoff?.done, handoff?.left, decision?.rationale, ...labels, ...files].join(" ")).join(" ")
}

export function threadKey(message: Message): string {
  return folded(threadOf(message)).trim()
}

/** Control characters and half characters separate words too, as SQLite cannot hold them all. */
function wordsIn(text: string): string[] {
  return [...new Set(folded(text).match(/[^\s\p{Cc}\p{Cs}]+/gu))]
}
