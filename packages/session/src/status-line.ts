import { type Account, coalesce, logged, STATUS_LIFETIME_MS, StatusCache } from "@crosstalk/client"
import { statusLine } from "@crosstalk/text"

/** Keeps the status line's cache fresh while a session lives. Held mail raises no event, so it also polls. */
export function keepStatusLine(account: Account): { refresh(): void; close(): void } {
  const statusCache = new StatusCache(account.home)
  let closed = false
  const write = coalesce(async (): Promise<void> => {
    const line = statusLine(await account.overview(false))
    if (!closed) statusCache.write(line, process.pid)
  })
  const refresh = (): void =>
    void (!closed && statusCache.wanted && write().catch(logged(account.home, "write the status line")))
  const timer = setInterval(refresh, STATUS_LIFETIME_MS / 2).unref()
  account.session?.on("offered", refresh).on("retracted", refresh).on("reset", refresh)
  account.on("recheck", refresh)
  return {
    refresh,
    close() {
      closed = true
      clearInterval(timer)
    },
  }
}
