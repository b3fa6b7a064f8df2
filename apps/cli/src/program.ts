import { VERSION } from "@crosstalk/client/version"
import { Refused } from "@crosstalk/protocol"
import { Command, CommanderError } from "commander"
import { defineAdmin } from "./grammar/admin.ts"
import { defineMail } from "./grammar/mail.ts"
import { defineAttention, definePeople } from "./grammar/people.ts"
import { defineSetup } from "./grammar/setup.ts"
import { type CommonFlags, Terminal } from "./terminal.ts"

export async function run(argv: string[]): Promise<void> {
  const program = new Command("crosstalk")
    .description("Messages between your Claude Code sessions and your colleagues'.")
    .version(VERSION)
    .option("--json", "print one JSON value")
    .option("-y, --yes", "agree without being asked")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("(add --help for usage and an example)")
    .configureOutput({
      outputError: (error, write) =>
        write(error.includes("too many arguments") ? `${error}A text of several words needs quotes.\n` : error),
    })
    .exitOverride()
  const terminal = (): Terminal => new Terminal(program.opts<CommonFlags>())
  for (const define of [defineSetup, defineMail, definePeople, defineAttention, defineAdmin]) define(program)
  // A closed pipe reaches the command through its write.
  process.stdout.on("error", () => {})

  try {
    await program.parseAsync(argv)
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return
    process.exitCode = 1
    const { message } = error as Error
    const refusal =
      error instanceof Refused ? error.refusal : { code: error instanceof CommanderError ? "usage" : "failed" }
    if (!(error instanceof CommanderError)) terminal().aside(message)
    if (terminal().json)
      await terminal()
        .result({ error: { ...refusal, message } }, "")
        .catch(() => {})
  }
}
