import { type AccountFolder, type Overview, tryWrite } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { joinStatusLines, StatusCache } from "@crosstalk/client/status-cache"
import { Desktop } from "@crosstalk/session"
import { explain, statusLine } from "@crosstalk/text"
import { accounts, coveredAccounts } from "../chosen-account.ts"
import type { Terminal } from "../terminal.ts"
import { withAccountIn } from "../with-account.ts"

/** The timeout for each request to the relay. A rough status line is better than a late one. */
const LINE_PATIENCE_MS = 700

type NamedOverview = Overview & { account: string }

export async function status(terminal: Terminal, { line }: { line?: boolean }): Promise<void> {
  if (line) return showLine(terminal)
  const all = await Promise.all(
    coveredAccounts(terminal.account).map((each) =>
      withAccountIn(each, terminal, async (account) => ({ account: each.name, ...(await account.overview(true)) })),
    ),
  )
  const notify = new Desktop(readSettings().home, "").on
  const notifications = `Desktop notifications are ${notify ? "on" : "off"}.`
  const lines = all.flatMap((overview) => {
    const who = `You are ${overview.handle} on ${overview.relay}.`
    return [
      all.length > 1 ? `${overview.account}: ${who}` : `${who} ${notifications}`,
      statusLine(overview),
      ...(overview.problem ? [explain(overview.problem)] : []),
    ]
  })
  if (all.length > 1) lines.push(notifications)
  await terminal.result({ ...all[0], notify, accounts: all }, lines.join("\n"))
}

async function showLine(terminal: Terminal): Promise<void> {
  const joined = accounts.all()
  if (joined.length === 0) return terminal.result({ handle: null }, "crosstalk: not joined")
  // A host's status line covers every account. Only the JSON names their relays, which an agent must not see.
  const covered = terminal.account || terminal.json ? coveredAccounts(terminal.account) : joined
  const all = await Promise.all(covered.map(countIn))
  const lines = all.map((overview) => ({ name: overview.account, line: statusLine(overview) }))
  await terminal.result({ ...all[0], accounts: all }, joinStatusLines(lines))
}

async function countIn(chosen: AccountFolder): Promise<NamedOverview> {
  const account = accounts.open(chosen, { folder: process.cwd(), patienceMs: LINE_PATIENCE_MS, countOnly: true })
  const overview = await account.overview(true).finally(() => account.close())
  const cache = new StatusCache(chosen.home)
  tryWrite(chosen.home, "cache the status line", () => cache.read()?.live || cache.write(statusLine(overview)))
  return { account: chosen.name, ...overview }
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
