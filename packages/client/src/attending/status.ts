import { isOccupied, isRefused } from "@crosstalk/protocol"
import type { MessageParts } from "../messages/parts.ts"

export interface Overview {
  handle: string
  relay: string
  /** Why the relay cannot be used. */
  problem: Error | null
  connection: "connected" | "relay away" | "relay refuses"
  unread: number | null
  invitations: number
  queued: number
  holding: "focus" | "quiet hours" | null
}

/** Uses the existing connection, if any. With `dial`, it connects first. */
export async function overviewOf(parts: MessageParts, dial: boolean): Promise<Overview> {
  const { connection, inbox, contacts, outbox, attention } = parts
  const count = await (dial ? connection.connect() : Promise.resolve())
    .then(inbox.count.current)
    .catch((error: Error) => error)
  const failed = count instanceof Error
  const now = parts.contacts.relayTime()
  const focused = (attention.current.focusUntil ?? 0) > now.getTime()
  const away = isRefused(count, "unreachable", "relay_unavailable")
  return {
    handle: parts.contacts.me.state.handle,
    relay: parts.membership.relay,
    problem: failed ? count : null,
    connection: !failed ? "connected" : away ? "relay away" : "relay refuses",
    unread: failed ? null : count.here + count.elsewhere,
    invitations: contacts.pendingRooms().length,
    queued: outbox.list().filter(({ refusal }) => !refusal).length,
    holding: focused ? "focus" : isOccupied(attention.current, now) ? "quiet hours" : null,
  }
}
