import { failure, type Item, type RandomId, type Receipt, Refused } from "@crosstalk/protocol"
import { parseMessageId } from "../base/ids.ts"
import { catchTransient, tolerating } from "../connection/transient.ts"
import { logged } from "../store/client-log.ts"
import { keepUnsendings, keptUnsendings } from "../store/unsendings.ts"
import type { MessageParts } from "./parts.ts"

export interface Unsent {
  id: RandomId
  /** It was still on this machine, and the relay does not have it. */
  queued: boolean
  /** Those who had not read it, and now cannot. */
  deletedFor: string[]
  /** Those who had read it, and keep it. */
  readBy: string[]
  state?: Item["state"]
}

export async function unsend(
  parts: Pick<MessageParts, "home" | "connection" | "contacts" | "outbox">,
  typedId: string,
): Promise<Unsent> {
  const { connection, contacts, outbox } = parts
  const id = parseMessageId(typedId)
  // First, since connecting sends what is queued.
  const wasQueued = await outbox.cancel(id)
  const asking = connection.connect().then(() => connection.request("mail.unsend", { id }))
  const receipt = await (wasQueued ? asking.catch(tolerating("unknown_message")) : asking).catch(catchTransient)
  if (receipt instanceof Refused) {
    const problem = wasQueued
      ? "It is deleted from this machine's outbox. The relay could not be asked whether an earlier attempt had reached it, so run this again when it is back."
      : "The relay did not confirm it, so the message may still be read. Run this again."
    throw failure(wasQueued ? "partly_done" : "network_failed", problem, { cause: receipt })
  }
  if (!receipt) return { id, queued: true, deletedFor: [], readBy: [] }

  // The sync deletes this machine's copies, as the next one would.
  await contacts.sync().catch(logged(parts.home, "sync after an unsend"))
  const whose = (wanted: Receipt["recipients"][number]["status"]): string[] => [
    ...new Set(
      receipt.recipients.flatMap(({ person, status }) => (status === wanted ? contacts.handleOf(person) : [])),
    ),
  ]
  return { id, queued: false, deletedFor: whose("unsent"), readBy: whose("read"), state: receipt.item?.state }
}

/** Deletes this machine's copies of what the last sync showed to be unsent, by this person or to them. */
export async function forgetUnsent({
  home,
  contacts,
  outbox,
  history,
}: Pick<MessageParts, "home" | "contacts" | "outbox" | "history">): Promise<void> {
  const recent = contacts.pulled?.unsendings ?? []
  if (recent.length === 0) return
  const known = new Set(keptUnsendings(home)?.map(({ id }) => id))
  const ids = recent.map(({ id }) => id).filter((id) => !known.has(id))
  if (ids.length === 0) return
  outbox.deleteSent(ids)
  await history.forget(ids)
  keepUnsendings(home, recent)
}
