import { CONSENTS, type Definitions, READS } from "./definition.ts"

export const ADMIN = {
  reconnect: {
    description: "follow your relay to a new address",
    example: "reconnect https://relay.example.com",
    effect: CONSENTS,
    takes: (command) => command.argument("<url>"),
  },
  admin: {
    description: "see, admit and remove people, and back up",
    example: "admin people",
    group: true,
  },
  "admin people": {
    description: "list everyone on the relay",
    example: "admin people",
    effect: READS,
  },
  "admin invite": {
    description: "make a link that admits one person and pairs nobody",
    example: "admin invite --replace marie",
    effect: CONSENTS,
    takes: (command) =>
      command.option("--replace <handle>", "remove this person now, and give their handle to the link's user"),
  },
  "admin promote": {
    description: "make someone an admin",
    example: "admin promote marie",
    effect: CONSENTS,
    takes: (command) => command.argument("<handle>"),
  },
  "admin remove": {
    description: "bar someone from the relay at once",
    example: "admin remove marie",
    effect: CONSENTS,
    takes: (command) => command.argument("<handle>"),
  },
  "admin backup": {
    description: "save the relay's whole database to a file, while it runs",
    example: "admin backup relay.backup",
    effect: CONSENTS,
    takes: (command) => command.argument("<file>"),
  },
} satisfies Definitions
