import { once } from "node:events"
import { readSettings } from "@crosstalk/client/settings"
import { isLoopback } from "@crosstalk/protocol"
import { openDatabase, type RelayFlags, relaySettings, restoreBackup, startRelay } from "@crosstalk/relay"
import { DIST, MIGRATIONS, ownCommand } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"

const AFTER_A_RESTORE =
  "Every invitation link has ended. Clients will send back their last week's mail and their newer logs. Anyone whom an admin removed since then is back: remove them again now with `crosstalk admin remove`. Next time, start without --restore."

export async function relay(
  terminal: Terminal,
  flags: RelayFlags & { restore?: string; newAdmin?: boolean },
): Promise<void> {
  const settings = relaySettings(flags)
  if (!settings.databaseUrl) terminal.aside(`Opening the database in ${settings.dataDir}`)
  const database = await openDatabase(settings, MIGRATIONS)
  try {
    if (flags.restore !== undefined) {
      terminal.aside(`Restoring ${flags.restore}…`)
      const takenAt = await restoreBackup(database.orm, flags.restore)
      terminal.aside(`Restored the relay as it was at ${takenAt.toISOString()}. ${AFTER_A_RESTORE}`)
    }
    const { publicUrl, port, adminLink, close } = await startRelay(database, settings, {
      log: process.stderr,
      dist: DIST,
      newAdmin: flags.newAdmin,
    })
    const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")])
    const lines = [`The crosstalk relay is running at ${publicUrl}`]
    // An operator who chose the address, as in a container, needs no advice about --host.
    if (isLoopback(publicUrl) && settings.publicUrls.length === 0) {
      lines.push("Only this machine can reach that address. For a LAN or VPN, start it with --host 0.0.0.0.")
    }
    if (adminLink) {
      lines.push(
        "",
        `${flags.newAdmin ? "" : "Nobody has joined yet. "}This link is your own: whoever uses it becomes an admin, so do not share it.`,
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
