import { Argument, type Command } from "commander"
import { command, lazy, number } from "./parts.ts"

const people = () => import("../commands/people.ts")
const links = () => import("../commands/links.ts")
const rooms = () => import("../commands/rooms.ts")
const devices = () => import("../commands/devices.ts")
const codes = () => import("../commands/codes.ts")

export function definePeople(program: Command): void {
  program.commandsGroup("People and rooms:")

  const invite = command(
    program,
    "invite",
    "make a link that pairs a colleague with you",
    "invite --room beta --uses 5",
  )
    .option("--room <name>", "the link also joins this room")
    .option("--uses <n>", "how many people can use it (default 1)", number)
    .option("--days <n>", "how long it lasts (default 7)", number)
    .action(lazy(links, "makeInvitation"))
  command(invite, "list", "list your links, and who joined by each", "invite list").action(lazy(links, "list"))
  command(invite, "revoke", "end a link", "invite revoke 3fa9c2d1").argument("<id>").action(lazy(links, "revoke"))

  command(program, "pair", "pair with someone on this relay by a spoken code", "pair 7-amber-tiger-lamp")
    .argument("[code...]", "theirs; with none, it prints yours and waits")
    .action(lazy(codes, "pair"))
  command(program, "unpair", "stop being someone's peer", "unpair marie")
    .argument("<handle>")
    .action(lazy(people, "endPairing"))
  command(program, "peers", "list your peers, their sessions and your own", "peers")
    .option("--own", "with --json: add yourself, as me")
    .action(lazy(people, "peers"))

  const room = command(program, "room", "create, join and manage rooms", "room create beta --team")
  command(room, "create", "make a room, as its admin", "room create beta --team")
    .argument("<name>")
    .option("--team", "its members are each other's peers, and only you invite")
    .action(lazy(rooms, "create"))
  command(room, "list", "list your rooms and invitations", "room list").action(lazy(rooms, "list"))
  command(room, "invite", "invite one of your peers", "room invite beta marie")
    .argument("<name>")
    .argument("<handle>")
    .action(lazy(rooms, "invite"))
  command(room, "accept", "accept an invitation", "room accept beta").argument("<name>").action(lazy(rooms, "accept"))
  command(room, "decline", "decline an invitation", "room decline beta")
    .argument("<name>")
    .action(lazy(rooms, "decline"))
  command(room, "leave", "leave a room", "room leave beta").argument("<name>").action(lazy(rooms, "leave"))
  command(room, "remove", "remove a member, and end the room's links", "room remove beta marie")
    .argument("<name>")
    .argument("<handle>")
    .action(lazy(rooms, "remove"))

  program.commandsGroup("Your machines:")
  const device = command(program, "device", "link, list and remove your machines", "device link")
  command(
    device,
    "link",
    "print a code here; or, on the new machine, use it",
    "device link 7-amber-tiger-lamp --relay https://relay.example.com",
  )
    .argument("[code...]")
    .option("--relay <url>", "on the new machine: the relay's address")
    .option("--name <name>", "on the new machine: what to call it (default: its host name)")
    .action(lazy(codes, "linkDevice"))
  command(device, "list", "list your machines", "device list").action(lazy(devices, "list"))
  command(device, "remove", "shut a machine out", "device remove old-laptop")
    .argument("<name>")
    .action(lazy(devices, "remove"))
  command(program, "leave", "retire this machine; if it is your last, leave the relay", "leave --purge")
    .option("--purge", "delete its keys and unsent mail, and do not keep them aside")
    .action(lazy(devices, "retire"))
}

export function defineAttention(program: Command): void {
  const attention = () => import("../commands/attention.ts")
  const off = (description: string): Argument => new Argument("[off]", description).choices(["off"])
  program.commandsGroup("Your attention:")

  const status = () => import("../commands/status.ts")
  command(program, "status", "show who you are, and what waits", "status --line")
    .option("--line", "one short line, for a status line")
    .action(lazy(status, "status"))
  command(program, "notify", "raise desktop notifications for what needs you", "notify on")
    .addArgument(new Argument("<on|off>").choices(["on", "off"]))
    .action(lazy(status, "notify"))
  command(program, "mute", "hold all mail from a person or a room", "mute room:beta 2 days")
    .argument("<who>")
    .argument("[duration...]", "until unmuted if absent")
    .action(lazy(attention, "muteSome"))
  command(program, "unmute", "let their mail land again", "unmute marie")
    .argument("<who>")
    .action(lazy(attention, "unmuteSome"))
  command(program, "focus", "hold all but blocking mail for a while", "focus 90 min")
    .argument("[duration...]", 'an hour if absent, or "off"')
    .action(lazy(attention, "setFocus"))
  command(program, "quiet", "do the same every day, in your time zone", "quiet 10pm-8am")
    .argument("<hours...>", 'a range, or "off"')
    .action(lazy(attention, "setQuiet"))
  command(program, "hide", "keep this repository out of what peers see", "hide")
    .addArgument(off("show it again"))
    .action(lazy(attention, "hideRepository"))
  command(program, "trust", "let a peer's questions be answered while you are away", "trust marie")
    .argument("<handle>")
    .addArgument(off("stop trusting them"))
    .action(lazy(people, "trust"))
  command(
    program,
    "attention",
    "show your rules and who caused how many notices, and set the budgets",
    "attention --notices 20",
  )
    .option("--notices <n|off>", "notices an hour (default 40)")
    .option("--exchanges <n|off>", "notices from one sender between your prompts (default 8)")
    .action(lazy(attention, "budgets"))
}
