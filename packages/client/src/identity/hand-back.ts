import { chunks, type Hash, isRefused, MAX_HANDED_BACK_ENTRIES } from "@crosstalk/protocol"
import type { Requester } from "../connection/socket.ts"
import type { VouchedEntries } from "./log-book.ts"

export interface LostEntries {
  id: Hash
  room: boolean
  entries: VouchedEntries
}

/**
 * Gives a relay the log entries that it has lost. Returns those that it refused. One log can rest on another, as a room's
 * does on its members', so the refused ones are offered again for as long as any other is taken.
 */
export async function handBack(relay: Requester, logs: LostEntries[]): Promise<LostEntries[]> {
  const refused: LostEntries[] = []
  for (const log of logs) if (!(await offer(relay, log))) refused.push(log)
  return refused.length > 0 && refused.length < logs.length ? handBack(relay, refused) : refused
}

async function offer(relay: Requester, { id, room, entries }: LostEntries): Promise<boolean> {
  try {
    for (const chunk of chunks(entries, MAX_HANDED_BACK_ENTRIES))
      await relay.request("log.handBack", { id, room, entries: chunk })
    return true
  } catch (error) {
    if (isRefused(error, "bad_log_entry", "too_many")) return false
    throw error
  }
}
