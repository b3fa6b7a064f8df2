import { Argument, type Command } from "commander"
import { ACTS, CONSENTS, type Definitions } from "./definition.ts"
import { number } from "./parts.ts"

const withHost = (command: Command): Command =>
  command.addArgument(
    new Argument("[host]", "the agent (default: each that is found)").choices([
      "claude",
      "codex",
      "opencode",
      "copilot",
      "gemini",
    ]),
  )

export const SETUP = {
  relay: {
    description: "run a relay",
    example: "relay --host 0.0.0.0",
    effect: { consents: ({ options }) => options.newAdmin === true },
    takes: (command) =>
      command
        .option("--host <host>", "address to listen on (default 127.0.0.1)")
        .option("--port <port>", "port to listen on (default 7117)")
        .option("--public-url <urls>", "the address in links, then any others that clients dial, comma-separated")
        .option("--restore <file>", "first load a backup into an empty database")
        .option("--new-admin", "print a link for a new admin, if the last one is lost"),
  },
  join: {
    description: "join a relay, or pair with a colleague, by their link",
    example: 'join "https://relay.example.com/join#1f0c…"',
    effect: CONSENTS,
    takes: (command) =>
      command
        .argument("<link...>")
        .option("--name <name>", "your name, from which your handle is made")
        .option("--relay <url>", "dial this address instead of the link's, such as your end of an SSH forward")
        .option("--no-install", "do not install the plugin in any agent"),
  },
  install: {
    description: "install the plugin in your agents",
    example: "install",
    effect: CONSENTS,
    takes: withHost,
  },
  uninstall: {
    description: "remove the plugin from your agents",
    example: "uninstall",
    effect: CONSENTS,
    takes: withHost,
  },
  upgrade: {
    description: "install the crosstalk that your relay serves",
    example: "upgrade",
    effect: CONSENTS,
  },
  doctor: {
    description: "check each part, and name the fix for the first that fails",
    example: "doctor",
    effect: ACTS,
    takes: (command) =>
      command.option("--timeout <seconds>", "how long a session is given to wake (default 15)", number),
  },
  mcp: {
    description: "serve the tools to an MCP client on standard input and output",
    example: "mcp",
    // Whoever writes its standard input also answers its dialogs.
    effect: CONSENTS,
  },
} satisfies Definitions
