import type { Command } from "commander"
import { command, lazy } from "./parts.ts"

const admin = () => import("../commands/admin.ts")

export function defineAdmin(program: Command): void {
  program.commandsGroup("Running a relay:")
  command(program, "reconnect", "follow your relay to a new address", "reconnect https://relay.example.com")
    .argument("<url>")
    .action(lazy(admin, "follow"))

  const group = command(program, "admin", "see, admit and remove people, and back up", "admin people")
  command(group, "people", "list everyone on the relay", "admin people").action(lazy(admin, "people"))
  command(group, "invite", "make a link that admits one person and pairs nobody", "admin invite --replace marie")
    .option("--replace <handle>", "remove this person now, and give their handle to the link's user")
    .action(lazy(admin, "invite"))
  command(group, "promote", "make someone an admin", "admin promote marie")
    .argument("<handle>")
    .action(lazy(admin, "makeAdmin"))
  command(group, "remove", "bar someone from the relay at once", "admin remove marie")
    .argument("<handle>")
    .action(lazy(admin, "remove"))
  command(group, "backup", "save the relay's whole database to a file, while it runs", "admin backup relay.backup")
    .argument("<file>")
    .action(lazy(admin, "backup"))
}
