/** What one run of `crosstalk` does, found by parsing its words with the grammar that the CLI uses. */
import { type Command, CommanderError } from "commander"
import type { Condition } from "../grammar/definition.ts"
import { createProgram, declaredEffect } from "../grammar/index.ts"

export interface ShellEffect {
  /** Every command is plainly on a list of readers. */
  onlyReads: boolean
  /** Some run of crosstalk gives consent in the user's name, or cannot be shown not to. */
  consents: boolean
  /** For each run of crosstalk that may attach files or code: its addressee as typed, or "" if none is known. */
  attachesFor: string[]
}

export const noEffect = (): ShellEffect => ({ onlyReads: false, consents: false, attachesFor: [] })
export const anyEffect = (): ShellEffect => ({ onlyReads: false, consents: true, attachesFor: [""] })

/** With `unknownRest`, more words follow that only the shell will know, so whatever the command can do counts. */
export function effectOfCrosstalk(words: string[], unknownRest: boolean): ShellEffect {
  const { command, error } = parse(words)
  const effect = declaredEffect(command)
  if (error?.exitCode === 0 && !unknownRest) return { ...noEffect(), onlyReads: true }
  if (!effect) return unknownRest && error?.code !== "commander.unknownCommand" ? anyEffect() : noEffect()

  // Bad usage is judged by what was parsed before it, since a wrapper may take away the word at fault.
  const parsed = { args: command.args, options: command.opts() }
  const holds = (condition: Condition | undefined): boolean =>
    condition !== undefined && (condition === true || unknownRest || condition(parsed))
  const addressee = command.registeredArguments[0]?.name() === "to" ? command.args[0] : undefined
  return {
    onlyReads: !error && !unknownRest && holds(effect.onlyReads),
    consents: holds(effect.consents),
    attachesFor: holds(effect.attaches) ? [addressee ?? ""] : [],
  }
}

let program: Command | undefined
let reached: Command

/** Gives the last command that the words reach. Commander resets a command before each parse. */
function parse(words: string[]): { command: Command; error?: CommanderError } {
  program ??= silenced(createProgram("unused", () => {}))
  reached = program
  try {
    program.parse(words, { from: "user" })
    return { command: reached }
  } catch (error) {
    if (error instanceof CommanderError) return { command: reached, error }
    throw error
  }
}

function silenced(command: Command): Command {
  for (const subcommand of command.commands) silenced(subcommand)
  return command
    .configureOutput({ writeOut: () => {}, writeErr: () => {} })
    .configureHelp({ formatHelp: () => "" })
    .showSuggestionAfterError(false)
    .hook("preSubcommand", (_parent, subcommand) => {
      reached = subcommand
    })
}
