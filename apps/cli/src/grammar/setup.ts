import { Argument, type Command } from "commander"
import { command, lazy, number } from "./parts.ts"

const plugin = () => import("../commands/plugin.ts")

export function defineSetup(program: Command): void {
  const host = (): Argument => new Argument("<host>", "the program to plug in to").choices(["claude"])
  program.commandsGroup("Setting up:")

  command(program, "relay", "run a relay", "relay --host 0.0.0.0")
    .option("--host <host>", "address to listen on (default 127.0.0.1)")
    .option("--port <port>", "port to listen on (default 7117)")
    .option("--public-url <urls>", "the address in links, then any others that clients dial, comma-separated")
    .option("--restore <file>", "first load a backup into an empty database")
    .option("--new-admin", "print a link for a new admin, if the last one is lost")
    .action(lazy(() => import("../commands/relay.ts"), "relay"))

  command(
    program,
    "join",
    "join a relay, or pair with a colleague, by their link",
    'join "https://relay.example.com/join#1f0c…"',
  )
    .argument("<link...>")
    .option("--name <name>", "your name, from which your handle is made")
    .option("--relay <url>", "dial this address instead of the link's, such as your end of an SSH forward")
    .option("--no-install", "do not install the Claude Code plugin")
    .action(lazy(() => import("../commands/join.ts"), "join"))

  command(program, "install", "install the Claude Code plugin", "install claude")
    .addArgument(host())
    .action(lazy(plugin, "install"))
  command(program, "uninstall", "remove the Claude Code plugin", "uninstall claude")
    .addArgument(host())
    .action(lazy(plugin, "uninstall"))
  command(program, "doctor", "check each part, and name the fix for the first that fails", "doctor")
    .option("--timeout <seconds>", "how long a session is given to wake (default 15)", number)
    .action(lazy(() => import("../commands/doctor.ts"), "doctor"))
  command(program, "mcp", "serve the tools to an MCP client on standard input and output", "mcp").action(async () =>
    (await import("@crosstalk/mcp")).serveStdio(),
  )
}
