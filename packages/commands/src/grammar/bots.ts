import { ACTS, CONSENTS, type Definitions, READS } from "./definition.ts"

export const BOTS = {
  bot: {
    description: "make, list and remove the bots that post to your rooms",
    example: "bot create ci --room core",
    group: true,
  },
  "bot create": {
    description: "make a token with which a script can send to a room and its members",
    example: "bot create ci --room core",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>").requiredOption("--room <name>", "a room of which you are an admin"),
  },
  "bot list": {
    description: "list the bots in your rooms",
    example: "bot list",
    effect: READS,
  },
  "bot remove": {
    description: "end a bot's token",
    example: "bot remove ci",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>"),
  },
  disown: {
    description: "stop getting the mail for an address that you once committed under",
    example: "disown marie@example.com",
    effect: ACTS,
    takes: (command) => command.argument("<email>"),
  },
} satisfies Definitions
