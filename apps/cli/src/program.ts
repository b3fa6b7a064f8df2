import { VERSION } from "@crosstalk/client/version"
import { INTENTS, Refused } from "@crosstalk/protocol"
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander"
import { type CommonFlags, Terminal } from "./terminal.ts"

const mail = () => import("./commands/mail.ts")
const people = () => import("./commands/people.ts")
const plugin = () => import("./commands/plugin.ts")

export async function run(argv: string[]): Promise<void> {
  const program = new Command("crosstalk")
    .description("Messages between your Claude Code sessions and your colleagues'.")
    .version(VERSION)
    .option("--json", "print one JSON value")
    .option("-y, --yes", "agree without being asked")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("(a text of several words needs quotes; add --help for usage)")
    .exitOverride()
  const terminal = (): Terminal => new Terminal(program.opts<CommonFlags>())
  defineCommands(program, terminal)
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

function defineCommands(program: Command, terminal: () => Terminal): void {
  const command = (name: string, description: string, example: string): Command =>
    program.command(name).description(description).addHelpText("after", `\nExample:\n  crosstalk ${example}`)
  const host = (): Argument => new Argument("<host>", "the program to plug in to").choices(["claude"])

  command("relay", "run a relay", "relay --host 0.0.0.0")
    .option("--host <host>", "address to listen on (default 127.0.0.1)")
    .option("--port <port>", "port to listen on (default 7117)")
    .option("--public-url <urls>", "the address in links, then any others that clients dial, comma-separated")
    .action(async (flags) => (await import("./commands/relay.ts")).relay(terminal(), flags))

  command(
    "join",
    "join a relay, or pair with a colleague, by their link",
    'join "https://relay.example.com/join#1f0c…"',
  )
    .argument("<link...>")
    .option("--name <name>", "your name, from which your handle is made")
    .option("--relay <url>", "dial this address instead of the link's, such as your end of an SSH forward")
    .option("--no-install", "do not install the Claude Code plugin")
    .action(async (link: string[], flags) =>
      (await import("./commands/join.ts")).join(terminal(), link.join(" "), flags),
    )

  command("invite", "make a link that pairs a colleague with you", "invite --days 2")
    .option("--uses <n>", "how many people can use it (default 1)", number)
    .option("--days <n>", "how long it lasts (default 7)", number)
    .action(async (flags) => (await people()).makeInvitation(terminal(), flags))

  command("unpair", "stop being someone's peer", "unpair marie")
    .argument("<handle>")
    .action(async (who: string) => (await people()).endPairing(terminal(), who))

  command("peers", "list your peers and their sessions", "peers").action(async () => (await people()).peers(terminal()))

  command("send", "send a message", 'send marie/api "the migration landed" --intent question')
    .argument("<to>", "marie, or marie/api for one of her sessions")
    .addArgument(text("[text]", "in quotes; read from standard input if absent"))
    .allowUnknownOption()
    .addOption(new Option("--intent <intent>", `${INTENTS.join(", ")} (default fyi)`).argParser(oneOf(INTENTS)))
    .option("--reply-to <id>", "the message that this answers")
    .option("--thread <name>", "a name that groups messages")
    .action(async (to: string, given: string | undefined, flags) =>
      (await mail()).sendMessage(terminal(), to, given, flags),
    )

  command("read", "show waiting messages, oldest first, and mark them read", "read --all")
    .option("--all", "include mail that waits for a named session")
    .action(async (flags) => (await mail()).read(terminal(), flags))

  command("sent", "show what became of your last 100 messages, or of one", "sent")
    .argument("[id]")
    .action(async (id: string | undefined) => (await mail()).sent(terminal(), id))

  command("install", "install the Claude Code plugin", "install claude")
    .addArgument(host())
    .action(async () => (await plugin()).install(terminal()))

  command("uninstall", "remove the Claude Code plugin", "uninstall claude")
    .addArgument(host())
    .action(async () => (await plugin()).uninstall(terminal()))

  command("mcp", "serve the tools to an MCP client on standard input and output", "mcp").action(async () =>
    (await import("@crosstalk/mcp")).serveStdio(),
  )
}

/** With `allowUnknownOption`, lets a text such as "- first item" through, and still refuses a mistyped option. */
function text(name: string, description: string): Argument {
  return new Argument(name, description).argParser((typed) => {
    if (/^--?[a-z][\w-]*(=|$)/i.test(typed))
      throw new InvalidArgumentError("There is no such option. Pipe it in if it is the text.")
    return typed
  })
}

function number(typed: string): number {
  if (!/^\s*\d+(\.\d+)?\s*$/.test(typed)) throw new InvalidArgumentError("It must be a number.")
  return Number(typed)
}

function oneOf<Choice extends string>(choices: readonly Choice[]): (typed: string) => Choice {
  return (typed) => {
    const choice = choices.find((each) => each === typed.trim().toLowerCase())
    if (!choice) throw new InvalidArgumentError(`It must be one of ${choices.join(", ")}.`)
    return choice
  }
}
