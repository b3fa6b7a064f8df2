import { once } from "node:events"
import { readSettings } from "@crosstalk/client/settings"
import { isLoopback } from "@crosstalk/protocol"
import { openDatabase, type RelayFlags, relaySettings, startRelay } from "@crosstalk/relay"
import { MIGRATIONS, ownCommand } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"

export async function relay(terminal: Terminal, flags: RelayFlags): Promise<void> {
  const settings = relaySettings(flags)
  if (!settings.databaseUrl) terminal.aside(`Opening the database in ${settings.dataDir}`)
  const database = await openDatabase(settings, MIGRATIONS)
  try {
    const { publicUrl, port, adminLink, close } = await startRelay(database, settings, { log: process.stderr })
    const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")])
    const lines = [`The crosstalk relay is running at ${publicUrl}`]
    if (isLoopback(publicUrl)) {
      lines.push("Only this machine can reach that address. For a LAN or VPN, start it with --host 0.0.0.0.")
    }
    if (adminLink) {
      lines.push(
        "",
        "Nobody has joined yet. This link is your own: whoever uses it becomes the admin, so do not share it.",
        "Leave the relay running, and paste this in another terminal:",
        "",
        `  ${ownCommand(readSettings().searchPath)} join "${adminLink}"`,
        "",
      )
    }
    await terminal.result({ url: publicUrl, port, link: adminLink }, lines.join("\n"))
    await stopped
    await close()
  } finally {
    await database.close()
  }
}
