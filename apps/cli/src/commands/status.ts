import { Client, hasJoined, overviewOf } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { StatusCache } from "@crosstalk/client/status-cache"
import { Desktop } from "@crosstalk/session"
import { statusLine } from "@crosstalk/text"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

/** For each answer from the relay. A status line would rather be rough than late. */
const LINE_PATIENCE_MS = 700

export async function status(terminal: Terminal, { line }: { line?: boolean }): Promise<void> {
  if (line) return showLine(terminal)
  return withClient(terminal, async (client) => {
    const overview = await overviewOf(client, true)
    const notify = new Desktop(client.home, "").on
    const lines = [
      `You are ${overview.handle} on ${overview.relay}. Desktop notifications are ${notify ? "on" : "off"}.`,
      statusLine(overview),
      ...(overview.problem ? [overview.problem] : []),
    ]
    await terminal.result({ ...overview, notify }, lines.join("\n"))
  })
}

async function showLine(terminal: Terminal): Promise<void> {
  const { home, folder } = readSettings()
  if (!hasJoined(home)) return terminal.result({ handle: null }, "crosstalk: not joined")
  new StatusCache(home).want()
  const client = new Client({ home, folder, patienceMs: LINE_PATIENCE_MS })
  // It only counts. A sync would spend news, which is given once, where nobody reads it.
  client.connection.setUp.length = 0
  const overview = await overviewOf(client, true)
  await terminal.result(overview, statusLine(overview)).finally(() => client.close())
}

export async function notify(terminal: Terminal, setting: "on" | "off"): Promise<void> {
  const { home, searchPath } = readSettings()
  const desktop = new Desktop(home, searchPath)
  if (setting === "on") await desktop.turnOn()
  else desktop.turnOff()
  await terminal.result(
    { notify: desktop.on },
    desktop.on
      ? "Desktop notifications are on, and one has just been raised. While a session is open here, you get one for asks, handoffs, blocking mail and a stalled dialog."
      : "Desktop notifications are off.",
  )
}
