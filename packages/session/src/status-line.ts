import { type Client, coalesce, overviewOf, STATUS_LIFETIME_MS, StatusCache } from "@crosstalk/client"
import { statusLine } from "@crosstalk/text"

/** Keeps the status line ready while a session lives. Held mail raises no event, so it also looks by the clock. */
export function keepStatusLine(client: Client): { refresh(): void; close(): void } {
  const statusCache = new StatusCache(client.home)
  let closed = false
  const write = coalesce(async (): Promise<void> => {
    const line = statusLine(await overviewOf(client, false))
    if (!closed) statusCache.write(line)
  })
  const refresh = (): void => void (!closed && statusCache.wanted && write().catch(() => {}))
  const timer = setInterval(refresh, STATUS_LIFETIME_MS / 4).unref()
  client.session?.on("offered", refresh).on("retracted", refresh).on("reset", refresh)
  client.contacts.afterSync.push(async () => refresh())
  return {
    refresh,
    close() {
      closed = true
      clearInterval(timer)
    },
  }
}
