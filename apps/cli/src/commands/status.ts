import { Account, hasJoined, tryWrite } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { StatusCache } from "@crosstalk/client/status-cache"
import { Desktop } from "@crosstalk/session"
import { explain, statusLine } from "@crosstalk/text"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

/** The timeout for each request to the relay. A rough status line is better than a late one. */
const LINE_PATIENCE_MS = 700

export async function status(terminal: Terminal, { line }: { line?: boolean }): Promise<void> {
  if (line) return showLine(terminal)
  return withAccount(terminal, async (account) => {
    const overview = await account.overview(true)
    const notify = new Desktop(account.home, "").on
    const lines = [
      `You are ${overview.handle} on ${overview.relay}. Desktop notifications are ${notify ? "on" : "off"}.`,
      statusLine(overview),
      ...(overview.problem ? [explain(overview.problem)] : []),
    ]
    await terminal.result({ ...overview, notify }, lines.join("\n"))
  })
}

async function showLine(terminal: Terminal): Promise<void> {
  const { home, folder } = readSettings()
  if (!hasJoined(home)) return terminal.result({ handle: null }, "crosstalk: not joined")
  tryWrite(home, "ask for a cached status line", () => new StatusCache(home).want())
  const account = Account.open({ home, folder, patienceMs: LINE_PATIENCE_MS, countOnly: true })
  const overview = await account.overview(true)
  await terminal.result(overview, statusLine(overview)).finally(() => account.close())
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
