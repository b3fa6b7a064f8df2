import { Argument, type Command } from "commander"
import { command, lazy, number } from "./parts.ts"

const people = () => import("../commands/people.ts")

export function definePeople(program: Command): void {
  program.commandsGroup("People:")

  command(program, "invite", "make a link that pairs a colleague with you", "invite --days 2")
    .option("--uses <n>", "how many people can use it (default 1)", number)
    .option("--days <n>", "how long it lasts (default 7)", number)
    .action(lazy(people, "makeInvitation"))

  command(program, "unpair", "stop being someone's peer", "unpair marie")
    .argument("<handle>")
    .action(lazy(people, "endPairing"))
  command(program, "peers", "list your peers and their sessions", "peers").action(lazy(people, "peers"))

  command(program, "trust", "let a peer's questions be answered while you are away", "trust marie")
    .argument("<handle>")
    .addArgument(new Argument("[off]", "stop trusting them").choices(["off"]))
    .action(lazy(people, "trust"))
}
