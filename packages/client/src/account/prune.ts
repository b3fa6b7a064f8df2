import { DAY_MS, DEFAULT_RETENTION_DAYS } from "@crosstalk/protocol"
import type { MessageParts } from "../messages/parts.ts"
import { logged } from "../store/client-log.ts"
import { pruneDaily } from "../store/prune.ts"

/** Only once a connection has caught up: a restored relay may need the sent copies that would be deleted. */
export async function prune({ home, connection, contacts, trust, history }: MessageParts): Promise<void> {
  if (!connection.connected) return
  const run = async (): Promise<void> => {
    const { retentionMs = Number.POSITIVE_INFINITY } = await connection.connect()
    await pruneDaily(home, {
      // The earlier of the two clocks, so that a fast clock deletes nothing early.
      now: Math.min(Date.now(), contacts.relayTime().getTime()),
      // A relay that claims less could make this device forget what it has shown, and replay it.
      retentionMs: Math.max(retentionMs, DEFAULT_RETENTION_DAYS * DAY_MS),
      trusted: () => trust.list().map(({ id }) => id),
      isAddressable: (person) => person === contacts.me.id || contacts.isPeer(person),
      // Any query drops what has expired, and the copies of earlier versions.
      expireHistory: () => history.find({ limit: 1 }),
    })
  }
  await run().catch(logged(home, "start pruning"))
}
