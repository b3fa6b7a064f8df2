import { CONSENTS, type Definitions, READS } from "./definition.ts"
import { number } from "./parts.ts"

export const PEOPLE = {
  invite: {
    description: "make a link that pairs a colleague with you",
    example: "invite --room beta --uses 5",
    effect: CONSENTS,
    takes: (command) =>
      command
        .option("--room <name>", "the link also joins this room")
        .option("--uses <n>", "how many people can use it (default 1)", number)
        .option("--days <n>", "how long it lasts (default 7)", number),
  },
  "invite list": {
    description: "list your links, and who joined by each",
    example: "invite list",
    effect: READS,
  },
  "invite revoke": {
    description: "end a link",
    example: "invite revoke 3fa9c2d1",
    effect: CONSENTS,
    takes: (command) => command.argument("<id>"),
  },
  pair: {
    description: "pair with someone on this relay by a spoken code",
    example: "pair 7-amber-tiger-lamp",
    effect: CONSENTS,
    takes: (command) => command.argument("[code...]", "theirs; with none, it prints yours and waits"),
  },
  unpair: {
    description: "stop being someone's peer",
    example: "unpair marie",
    effect: CONSENTS,
    takes: (command) => command.argument("<handle>"),
  },
  peers: {
    description: "list your peers, their sessions and your own",
    example: "peers",
    effect: READS,
    takes: (command) => command.option("--own", "with --json: add yourself, as me"),
  },
  overlaps: {
    description: "list the files that you and a peer both change, and which conflict",
    example: "overlaps",
    effect: READS,
  },
  room: {
    description: "create, join and manage rooms",
    example: "room create beta --team",
    group: true,
  },
  "room create": {
    description: "make a room, as its admin",
    example: "room create beta --team",
    effect: CONSENTS,
    takes: (command) =>
      command.argument("<name>").option("--team", "its members are each other's peers, and only you invite"),
  },
  "room list": {
    description: "list your rooms and invitations",
    example: "room list",
    effect: READS,
  },
  "room invite": {
    description: "invite one of your peers",
    example: "room invite beta marie",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>").argument("<handle>"),
  },
  "room accept": {
    description: "accept an invitation",
    example: "room accept beta",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>"),
  },
  "room decline": {
    description: "decline an invitation",
    example: "room decline beta",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>"),
  },
  "room leave": {
    description: "leave a room",
    example: "room leave beta",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>"),
  },
  "room promote": {
    description: "make a member an admin too",
    example: "room promote beta marie",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>").argument("<handle>"),
  },
  "room continue": {
    description: "carry on a room that has no admin left, in a new one of the same name",
    example: "room continue beta",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>"),
  },
  "room remove": {
    description: "remove a member, and end the room's links",
    example: "room remove beta marie",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>").argument("<handle>"),
  },
} satisfies Definitions

export const MACHINES = {
  device: {
    description: "link, list and remove your machines",
    example: "device link",
    group: true,
  },
  "device link": {
    description: "print a code here; or, on the new machine, use it",
    example: "device link 7-amber-tiger-lamp --relay https://relay.example.com",
    effect: CONSENTS,
    takes: (command) =>
      command
        .argument("[code...]")
        .option("--relay <url>", "on the new machine: the relay's address")
        .option("--name <name>", "on the new machine: what to call it (default: its host name)"),
  },
  "device list": {
    description: "list your machines",
    example: "device list",
    effect: READS,
  },
  "device remove": {
    description: "shut a machine out",
    example: "device remove old-laptop",
    effect: CONSENTS,
    takes: (command) => command.argument("<name>"),
  },
  use: {
    description: "bind this repository to one of your accounts; or list them",
    example: "use acme",
    // The list names the other teams' relays, so it is guarded too.
    effect: { consents: ({ args }) => args.length > 0 },
    takes: (command) => command.argument("[account]"),
  },
  recovery: {
    description: "show a new phrase to write down, which brings you back if your machines are lost",
    example: "recovery",
    // Whoever sees what it prints can become this person.
    effect: CONSENTS,
  },
  recover: {
    description: "on a new machine, become yourself again; the phrase is asked for, or read from standard input",
    example: "recover --relay https://relay.example.com",
    effect: CONSENTS,
    takes: (command) =>
      command
        .requiredOption("--relay <url>", "the relay's address")
        .option("--name <name>", "what to call this machine (default: its host name)"),
  },
  leave: {
    description: "retire this machine; if it is your last, leave the relay",
    example: "leave --purge",
    effect: CONSENTS,
    takes: (command) => command.option("--purge", "delete its keys and unsent mail, and do not keep them aside"),
  },
} satisfies Definitions
