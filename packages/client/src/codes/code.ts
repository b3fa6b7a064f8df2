import { randomInt } from "node:crypto"
import { badInput } from "@crosstalk/protocol"
import { wordlist } from "@scure/bip39/wordlists/english.js"

const WORDS_IN_A_CODE = 3

/** Words that a listener could spell another way. */
const HOMOPHONES = new Set(
  `add air allow alter aunt ball base beach bean berry board boy bread build capital ceiling cereal check choose
  color core coral course cruise current draft earn eight eye faint father favorite find flee flower gate gorilla
  great guess guilt hair heart high hole horse hour humor idle key knee know labor leader lesson liar link loan
  mail main maze meat medal metal mind minor miss morning muscle nose okay one pact pair pause peace pear piece
  pole pool praise pride profit rack rain raise real right ring road rose rough route rude sail scene sea seed
  sell sense side sight sign size soul stairs steak steel story style sun sweet sword symbol tail team there tide
  time toe tray two wait waste way wear weather wet whale when where wine wood wrap write you`.split(/\s+/),
)
const WORDS = wordlist.filter((word) => !HOMOPHONES.has(word))

/** `7-amber-tiger-lamp`: a slot on the relay, which is public, and the words, which never leave the two machines. */
export interface Code {
  slot: number
  words: string
}

export function newWords(): string {
  return Array.from({ length: WORDS_IN_A_CODE }, () => WORDS[randomInt(WORDS.length)]).join("-")
}

export function parseCode(typed: string): Code {
  const [slot = "", ...words] =
    typed
      .normalize("NFKC")
      .toLowerCase()
      .match(/\d+|\p{L}+/gu) ?? []
  if (!/^[1-9]\d{0,5}$/.test(slot) || words.length !== WORDS_IN_A_CODE)
    throw badInput("That is not a code. One is a number and three words, like 7-amber-tiger-lamp.")
  return { slot: Number(slot), words: words.join("-") }
}
