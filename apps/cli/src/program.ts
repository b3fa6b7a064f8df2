import { botToken, readSettings } from "@crosstalk/client/settings"
import { VERSION } from "@crosstalk/client/version"
import { type CommandName, createProgram } from "@crosstalk/commands/grammar"
import { isOutdated, pluginFolders } from "@crosstalk/mcp/installed"
import { Refused } from "@crosstalk/protocol"
import { CommanderError } from "commander"
import { PLUGIN_FILES } from "./package-paths.ts"
import { type CommonFlags, Terminal } from "./terminal.ts"

/** Called with the terminal, the command's arguments, then its options. */
export type Action = (terminal: Terminal, ...rest: never[]) => Promise<void>

export async function run(argv: string[], load: (name: CommandName) => Promise<Action>): Promise<void> {
  const program = createProgram(VERSION, async (name, command) => {
    if (botToken() && name !== "send") throw new Refused({ code: "bot_forbidden" })
    const action = await load(name)
    const terminal = new Terminal(command.optsWithGlobals<CommonFlags>())
    await action(terminal, ...([...command.processedArgs, command.opts()] as never[]))
  })
  // A closed pipe reaches the command through its write.
  process.stdout.on("error", () => {})

  try {
    await refreshAfterUpgrade()
    await program.parseAsync(argv)
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return
    process.exitCode = 1
    // Whoever closed the pipe, such as `head`, has all that they wanted.
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return
    await new Terminal(program.opts<CommonFlags>()).failure(error, error instanceof CommanderError)
  }
}

/** Before any command, `--version` included: the sessions of earlier releases run that one for this purpose. */
async function refreshAfterUpgrade(): Promise<void> {
  const settings = readSettings()
  if (!pluginFolders(settings.home).some((root) => isOutdated(root, PLUGIN_FILES))) return
  const { refreshPlugins } = await import("@crosstalk/mcp/plugins")
  refreshPlugins(settings, PLUGIN_FILES)
}
