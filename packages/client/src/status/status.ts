import { isOccupied, isRefused } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { coalesce } from "../coalesce.ts"
import { plural } from "../text/words.ts"
import { GLANCE_LIFETIME_MS, Glance } from "./glance.ts"

export interface Overview {
  handle: string
  relay: string
  /** Why the relay cannot be used. */
  problem: string | null
  connection: "connected" | "relay away" | "relay refuses"
  unread: number | null
  invitations: number
  queued: number
  holding: "focus" | "quiet hours" | null
}

/** It asks over the connection that there is. `dial` makes one first. */
export async function overviewOf(client: Client, dial: boolean): Promise<Overview> {
  const { uplink, inbox, contacts, outbox, attention } = client
  const count = await (dial ? uplink.connect().then(inbox.count) : inbox.count()).catch((error: Error) => error)
  const failed = count instanceof Error
  const now = client.now()
  const focused = (attention.current.focusUntil ?? 0) > now.getTime()
  const away = isRefused(count, "unreachable", "relay_unavailable")
  return {
    handle: client.handle,
    relay: client.membership.relay,
    problem: failed ? count.message : null,
    connection: !failed ? "connected" : away ? "relay away" : "relay refuses",
    unread: failed ? null : count.here + count.elsewhere,
    invitations: contacts.pendingRooms().length,
    queued: outbox.list().filter(({ refusal }) => !refusal).length,
    holding: focused ? "focus" : isOccupied(attention.current, now) ? "quiet hours" : null,
  }
}

export function statusLine({ connection, unread, invitations, queued, holding }: Overview): string {
  const facts = [
    unread === null ? connection : `${unread} unread`,
    invitations > 0 && plural(invitations, "invitation"),
    queued > 0 && `${queued} queued`,
    holding,
  ]
  return `crosstalk: ${facts.filter(Boolean).join(" · ")}`
}

/** Keeps the status line ready while a session lives. Held mail raises no event, so it also looks by the clock. */
export function keepGlance(client: Client): { refresh(): void; close(): void } {
  const glance = new Glance(client.home)
  let closed = false
  const write = coalesce(async (): Promise<void> => {
    const line = statusLine(await overviewOf(client, false))
    if (!closed) glance.write(line)
  })
  const refresh = (): void => void (!closed && glance.wanted && write().catch(() => {}))
  const timer = setInterval(refresh, GLANCE_LIFETIME_MS / 4).unref()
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
