import type { Command, OptionValues } from "commander"

/** Always, or only for some arguments and options. */
export type Condition = true | ((parsed: { args: string[]; options: OptionValues }) => boolean)

/** What a command does, as far as the guard cares. A condition that is left out is false. */
export interface Effect {
  onlyReads?: Condition
  /** It stands for the user's yes: it changes who has access, takes on work, or can end or shorten a hold on mail. */
  consents?: Condition
  /** It sends files or code, to its `<to>` argument if it has one. */
  attaches?: Condition
}

export const READS: Effect = { onlyReads: true }
export const CONSENTS: Effect = { consents: true }
/** It changes or sends something, and is guarded like any other program. */
export const ACTS: Effect = {}

/** A command that only holds subcommands. */
export interface Group {
  description: string
  example: string
  group: true
}

export interface Definition {
  description: string
  example: string
  effect: Effect
  /** Adds its arguments and options. */
  takes?: (command: Command) => Command
}

/** By the words that are typed, such as "room accept", in the order of the help. A subcommand follows its parent. */
export type Definitions = Record<string, Definition | Group>
