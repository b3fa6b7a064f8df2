import {
  chunks,
  type Hash,
  type Hello,
  isRefused,
  type Log,
  MAX_RECOVERED_ENTRIES,
  parseOrigin,
  Refused,
} from "@crosstalk/protocol"
import { tolerating } from "../connection/transient.ts"
import { withSocket } from "../identity/join.ts"
import type { IdentityParts } from "../identity/parts.ts"
import type { MessageParts } from "../messages/parts.ts"
import { readDevice, saveMembership } from "../store/device.ts"

/**
 * A new epoch means that the relay was restored from a backup. This uploads what it lost: the logs that we hold, our
 * attention rules, and a week of sent mail. It is idempotent, and runs at each connection until it completes.
 */
export async function recoverAfterRestore(parts: MessageParts, { epoch }: Hello): Promise<void> {
  const { attention, outbox, home, membership } = parts
  if (epoch === membership.epoch) {
    // Retries the logs that the relay refused. It may accept them now, as after the admin repeats a removal.
    const { unrecovered: waiting } = membership
    if (waiting) saveMembership(home, { ...membership, unrecovered: await handBackLogs(parts, waiting) })
    return
  }

  const unrecovered = await handBackLogs(parts)
  if (attention.everSet)
    await attention.save(
      () => ({}),
      () => parts.contacts.relayTime(),
    )
  outbox.requeueSent()
  saveMembership(home, { ...membership, epoch, unrecovered })
  parts.tell(
    "The relay was restored from a backup. Mail that it lost is being sent again, and invitation links from before have ended.",
  )
}

/** Follows a relay to a new address. Everything else in the home folder stays. */
export async function reconnect(home: string, typed: string): Promise<string> {
  const relay = parseOrigin(typed, "The relay's address")
  const { keys, membership } = readDevice(home)
  await withSocket(relay, async (socket) => {
    if ((await socket.hello).relay !== membership.relayId) throw new Refused({ code: "wrong_relay", relay })
    // A device that is newer than a restored backup is unknown until a peer hands its log back.
    await socket.login(keys.signing).catch(tolerating("unknown_device"))
  })
  saveMembership(home, { ...membership, relay })
  return relay
}

/** Gives the ids of those that were refused, if any. */
async function handBackLogs(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  only?: Hash[],
): Promise<Hash[] | undefined> {
  const { contacts } = parts
  const people = [contacts.me, ...contacts.people.all()].map((log) => ({ log, room: false }))
  let waiting = [...people, ...contacts.rooms.all().map((log) => ({ log, room: true }))].filter(
    ({ log }) => !only || only.includes(log.id),
  )
  // The relay accepts a person's log only after their inviter's, and a room's only after its members'.
  for (let tried = Number.POSITIVE_INFINITY; waiting.length > 0 && waiting.length < tried; ) {
    tried = waiting.length
    const refused: typeof waiting = []
    for (const each of waiting) if (!(await handBack(parts, each.log, each.room))) refused.push(each)
    waiting = refused
  }
  return waiting.length > 0 ? waiting.map(({ log }) => log.id) : undefined
}

async function handBack(
  { connection }: Pick<IdentityParts, "connection">,
  { id, entries }: Log<unknown>,
  room: boolean,
): Promise<boolean> {
  try {
    for (const [index, chunk] of chunks(entries, MAX_RECOVERED_ENTRIES).entries()) {
      await connection.request("log.recover", { id, room, from: index * MAX_RECOVERED_ENTRIES, entries: chunk })
    }
    return true
  } catch (error) {
    if (isRefused(error, "bad_log_entry", "handle_taken", "stale_head")) return false
    throw error
  }
}
