import type { Hash, Params, Result, VouchedLog } from "@crosstalk/protocol"
import type { Requester } from "../connection/socket.ts"

/** Joins the relay's pages into one answer, so that no log is judged by a part of it. */
export async function fetchContacts(relay: Requester, held: Params<"contacts">): Promise<Result<"contacts">> {
  const have = { ...held.have }
  const earlier = new Map<Hash, VouchedLog>()
  for (let epoch: string | undefined; ; ) {
    const page = await relay.request("contacts", { ...held, have })
    // A relay that has gone back may hold other entries at the same positions.
    if (page.epoch !== (epoch ?? page.epoch)) return fetchContacts(relay, held)
    epoch = page.epoch
    const logs = [...page.people, ...page.rooms]
    const goesOn = logs.some(({ more }) => more) && logs.some(({ entries }) => entries.length > 0)
    for (const log of logs) {
      const { entries = [], vouchers = [] } = earlier.get(log.id) ?? {}
      have[log.id] = (have[log.id] ?? 0) + log.entries.length
      log.entries = [...entries, ...log.entries]
      log.vouchers = [...vouchers, ...log.vouchers]
      earlier.set(log.id, log)
    }
    if (!goesOn) return page
  }
}
