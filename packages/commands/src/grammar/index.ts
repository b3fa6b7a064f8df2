import { Command } from "commander"
import { ADMIN } from "./admin.ts"
import { ATTENTION } from "./attention.ts"
import { BOTS } from "./bots.ts"
import type { Definition, Definitions, Effect, Group } from "./definition.ts"
import { MAIL, OWN_SESSIONS } from "./mail.ts"
import { MACHINES, PEOPLE } from "./people.ts"
import { SETUP } from "./setup.ts"

const SECTIONS = {
  "Setting up:": SETUP,
  "Mail:": MAIL,
  "Your own sessions:": OWN_SESSIONS,
  "People and rooms:": PEOPLE,
  "CI and scripts:": BOTS,
  "Your machines:": MACHINES,
  "Your attention:": ATTENTION,
  "Running a relay:": ADMIN,
} satisfies Record<string, Definitions>

type NamesIn<Section> = Section extends Definitions
  ? { [Name in keyof Section]: Section[Name] extends Group ? never : Name }[keyof Section]
  : never

/** Every command that needs an action. */
export type CommandName = NamesIn<(typeof SECTIONS)[keyof typeof SECTIONS]>

const effects = new WeakMap<Command, Effect>()

/** Undefined for the program itself, and for a group. */
export const declaredEffect = (command: Command): Effect | undefined => effects.get(command)

/** Parsing calls `run` with the command that was typed. It throws on bad usage, and never exits the process. */
export function createProgram(
  version: string,
  run: (name: CommandName, command: Command) => void | Promise<void>,
): Command {
  const program = new Command("crosstalk")
    .description("Messages between your coding-agent sessions and your colleagues'.")
    .version(version)
    .option("--json", "print one JSON value")
    .option("-y, --yes", "agree without being asked")
    .option("--as <account>", "act as this account, whatever the folder; for a further relay, name the new one")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("(add --help for usage and an example)")
    .configureOutput({
      outputError: (error, write) =>
        write(error.includes("too many arguments") ? `${error}A text of several words needs quotes.\n` : error),
    })
    .exitOverride()

  for (const [heading, section] of Object.entries(SECTIONS)) {
    program.commandsGroup(heading)
    for (const [name, definition] of Object.entries<Definition | Group>(section)) {
      const [first = name, second] = name.split(" ")
      const parent = program.commands.find((each) => each.name() === first) ?? program
      const command = parent
        .command(second ?? first)
        .description(definition.description)
        .addHelpText("after", `\nExample:\n  crosstalk ${definition.example}`)
      if ("group" in definition) continue
      definition.takes?.(command)
      effects.set(command, definition.effect)
      command.action(() => run(name as CommandName, command))
    }
  }
  return program
}
