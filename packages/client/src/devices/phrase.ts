import { hkdfSync } from "node:crypto"
import { badInput, keysFromSeed } from "@crosstalk/protocol"
import { generateMnemonic, mnemonicToEntropy, validateMnemonic } from "@scure/bip39"
import { wordlist } from "@scure/bip39/wordlists/english.js"
import { plural, shortened } from "../base/strings.ts"
import { PHRASE_WORDS } from "../secrets/phrases.ts"
import type { DeviceKeys } from "../store/device.ts"

const PHRASE_BITS = 128
const MAX_SUGGESTIONS = 4
const MAX_QUOTED_CHARS = 20

export function newPhrase(): string {
  return generateMnemonic(wordlist, PHRASE_BITS)
}

/** Case, spacing, punctuation and numbering make no difference. */
export function parsePhrase(typed: string): string {
  const words =
    typed
      .normalize("NFKC")
      .toLowerCase()
      .match(/\p{L}+(?:\d\p{L}+)*/gu) ?? []
  if (words.length !== PHRASE_WORDS)
    throw badInput(`A recovery phrase has ${PHRASE_WORDS} words, and that has ${plural(words.length, "word")}.`)
  const typos = words.flatMap((word, index) => (wordlist.includes(word) ? [] : describeTypo(word, index)))
  if (typos.length > 0) throw badInput(typos.join(" "))
  if (!validateMnemonic(words.join(" "), wordlist))
    throw badInput("Those words are no recovery phrase: one of them stands for another, or two are in the wrong order.")
  return words.join(" ")
}

/** The phrase is random, so its keys need no slow derivation. */
export function keysOfPhrase(phrase: string): DeviceKeys {
  const entropy = mnemonicToEntropy(phrase, wordlist)
  const seed = (use: string): Buffer => Buffer.from(hkdfSync("sha256", entropy, "", `crosstalk recovery ${use}`, 32))
  return { signing: keysFromSeed("Ed25519", seed("signing")), box: keysFromSeed("X25519", seed("box")) }
}

function describeTypo(word: string, index: number): string {
  // The first four letters identify a word of the list.
  const sameStart = wordlist.filter((each) => word.length >= 4 && each.startsWith(word.slice(0, 4)))
  const near = [...new Set([...sameStart, ...wordlist.filter((each) => isOneSlipFrom(word, each))])]
  const guess = near.length > 0 ? ` Is it ${near.slice(0, MAX_SUGGESTIONS).join(" or ")}?` : ""
  return `Word ${index + 1}, "${shortened(word, MAX_QUOTED_CHARS)}", is in no recovery phrase.${guess}`
}

/** A letter too many, too few, wrong or out of place. */
function isOneSlipFrom(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 1) return false
  const shortenings = (whole: string): string[] => [
    whole,
    ...Array.from(whole, (_, at) => whole.slice(0, at) + whole.slice(at + 1)),
  ]
  return shortenings(typed).some((each) => shortenings(word).includes(each))
}
