import type { Word } from "./words.ts"

/** The options of a program that are known only to read. Any other is refused, and so is an abbreviation. */
export interface SafeOptions {
  /** Letters that take no value. */
  short?: string
  /** Letters that take a value, attached or in the next word. */
  shortValued?: string
  /** Names, between spaces, that take no value or take it only after `=`. */
  long?: string
  /** Names that can take their value from the next word. */
  longValued?: string
  /** `-e` takes a search pattern, which may start with a dash. */
  searches?: true
  /** No word after `--` is an option. `git blame` and `git stash list` still take `--output` there. */
  stopsAtDashes?: true
}

/** A glob such as `*` can match a file named like an option. `src/*` and `--include=*.ts` keep their meaning. */
export const mayHideOption = ({ kind, start }: Word): boolean => kind !== "literal" && !/^([^-]|--[\w-]+=)/.test(start)

export const isOperand = (word: Word): boolean => !mayHideOption(word) && !word.value.startsWith("-")

/** Gives the words that are neither options nor their values, or undefined unless every option is safe. */
export function operandsOf(args: Word[], safe: SafeOptions): Word[] | undefined {
  const operands: Word[] = []
  let awaited: "value" | "pattern" | undefined
  for (const [index, word] of args.entries()) {
    const { value } = word
    const isOption = value.startsWith("-") && value !== "-"
    if (mayHideOption(word)) return undefined
    if (awaited) {
      // A value never passes for an option unchecked, in case this version of the program takes none here.
      if (isOption && !(awaited === "pattern" && word.kind === "literal") && !/^-\d+$/.test(value)) return undefined
      // A pattern can expand to the value and more.
      if (word.kind === "pattern") operands.push(word)
      awaited = undefined
    } else if (value === "--") {
      const rest = args.slice(index + 1)
      return safe.stopsAtDashes || rest.every(isOperand) ? operands.concat(rest) : undefined
    } else if (!isOption) operands.push(word)
    else {
      const kind = value.startsWith("--") ? longOption(value, safe) : shortOptions(value, safe)
      if (!kind) return undefined
      if (kind === "awaits value") awaited = safe.searches && /^-[a-zA-Z]*e$/.test(value) ? "pattern" : "value"
    }
  }
  return operands
}

type OptionKind = "complete" | "awaits value" | undefined

function longOption(option: string, { long = "", longValued = "" }: SafeOptions): OptionKind {
  const [name = "", attached] = option.slice(2).split("=", 2)
  const listedIn = (names: string): boolean => name !== "" && names.split(/\s+/).includes(name)
  if (listedIn(longValued)) return attached === undefined ? "awaits value" : "complete"
  return listedIn(long) ? "complete" : undefined
}

function shortOptions(cluster: string, { short = "", shortValued = "" }: SafeOptions): OptionKind {
  const letters = [...cluster.slice(1)]
  for (const [index, letter] of letters.entries()) {
    if (shortValued.includes(letter)) return index === letters.length - 1 ? "awaits value" : "complete"
    if (!short.includes(letter)) return undefined
  }
  return "complete"
}

export type Reader = (args: Word[]) => boolean

export const withOptions =
  (safe: SafeOptions): Reader =>
  (args) =>
    operandsOf(args, safe) !== undefined

export const DIGITS = "0123456789"
