import { vouchedInstaller } from "@crosstalk/client"
import { installCommands } from "@crosstalk/protocol"
import { whyNotVouched } from "@crosstalk/text"
import { requireOwnTerminal } from "../calling-session.ts"
import { DIST } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

export async function create(terminal: Terminal, name: string, { room }: { room: string }): Promise<void> {
  requireOwnTerminal("the token")
  await withAccount(terminal, async (account) => {
    const { relay, served, ...bot } = await account.bots.create({ name, room })
    const installer = vouchedInstaller(DIST, served)
    const install = installer && installCommands(relay, installer).posix
    const lines = [
      `Made the bot ${bot.name} in ${bot.room}. Keep this as the secret CROSSTALK_TOKEN; it is shown only now:`,
      `  ${bot.token}`,
      ...(install ? ["A job installs crosstalk with:", `  ${install}`] : [whyNotVouched(served)]),
      `Then it can run: crosstalk send ${bot.room.replace("#", "room:")} "the build broke" --file build.log`,
    ]
    await terminal.result({ ...bot, install }, lines.join("\n\n"))
  })
}

export function list(terminal: Terminal): Promise<void> {
  return withAccount(terminal, async (account) => {
    const bots = await account.bots.list()
    const lines = bots.map(({ name, room, madeBy }) => `${name} in ${room}, made by ${madeBy}`)
    await terminal.result(bots, lines.join("\n") || "No bots. `crosstalk bot create NAME --room ROOM` makes one.")
  })
}

export function remove(terminal: Terminal, name: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const bot = await account.bots.remove(name)
    await terminal.result(bot, `${bot.name} is out of ${bot.room}, and its token has ended.`)
  })
}

export function disown(terminal: Terminal, typed: string): Promise<void> {
  return withAccount(terminal, async (account) => {
    const email = await account.peers.disownEmail(typed)
    await terminal.result(
      { email },
      `Mail for ${email} no longer reaches you. Using crosstalk where it is git's user.email claims it again.`,
    )
  })
}
