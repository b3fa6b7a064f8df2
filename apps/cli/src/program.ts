import { VERSION } from "@crosstalk/client/version"
import { createProgram } from "@crosstalk/commands/grammar"
import { CommanderError } from "commander"
import { ACTIONS } from "./actions.ts"
import { type CommonFlags, Terminal } from "./terminal.ts"

export async function run(argv: string[]): Promise<void> {
  const program = createProgram(VERSION, async (name, command) => {
    const action = await ACTIONS[name]()
    const terminal = new Terminal(command.optsWithGlobals<CommonFlags>())
    await action(terminal, ...([...command.processedArgs, command.opts()] as never[]))
  })
  // A closed pipe reaches the command through its write.
  process.stdout.on("error", () => {})

  try {
    await program.parseAsync(argv)
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return
    process.exitCode = 1
    // Whoever closed the pipe, such as `head`, has all that they wanted.
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return
    await new Terminal(program.opts<CommonFlags>()).failure(error, error instanceof CommanderError)
  }
}
