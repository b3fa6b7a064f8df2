import { isRefused, parseRelayUrl, Refused } from "@crosstalk/protocol"
import type { RelaySocket } from "../connection/socket.ts"
import { tolerating } from "../connection/transient.ts"
import { handBack } from "../identity/hand-back.ts"
import { withSocket } from "../identity/join.ts"
import type { MessageParts } from "../messages/parts.ts"
import { tryWrite } from "../store/client-log.ts"
import { type Membership, readDevice, saveMembership } from "../store/device.ts"
import { latestRulings } from "../store/rulings.ts"
import { keptUnsendings } from "../store/unsendings.ts"

const RESTORED =
  "The relay was restored from a backup. Mail that it lost is being sent again, and invitation links from before have ended."

/**
 * Finds out that the relay was restored or rolled back, and queues the mail that it lost. Lost log entries go back with
 * each sync, and removals with each login.
 */
export class Restores {
  readonly #parts: Pick<MessageParts, "home" | "contacts" | "outbox" | "tell">
  #mailLost = false
  #removed = false
  #retentionMs = Number.POSITIVE_INFINITY
  /** The last epoch that this process has dealt with, in case the disk will not record it. */
  #epoch: string | undefined

  constructor(parts: Pick<MessageParts, "home" | "contacts" | "outbox" | "tell">) {
    this.#parts = parts
  }

  /** Shows the relay the last things that it acknowledged, before this connection can add anything after them. */
  async logIn(socket: RelaySocket): Promise<void> {
    const { home, contacts, outbox } = this.#parts
    const logIn = () =>
      socket.login(contacts.device.signing, {
        person: contacts.self,
        lastSent: outbox.lastSent(),
        rulings: latestRulings(home),
        unsendings: keptUnsendings(home),
      })
    const { lost } = await logIn().catch(async (error: unknown) => {
      // The relay may have lost the entry that added this device, or one by which it removed the device that has since
      // removed it. A removed device keeps dialling, so it tries only once.
      const removed = isRefused(error, "device_removed") && !this.#removed
      this.#removed ||= removed
      const own = (removed || isRefused(error, "unknown_device")) && contacts.get(contacts.self)
      if (!own) throw error
      await handBack(socket, [{ id: own.id, room: false, entries: contacts.people.entriesBeyond(own, []) }])
      return logIn()
    })
    this.#mailLost ||= lost === true
    this.#retentionMs = (await socket.hello).retentionMs ?? this.#retentionMs
  }

  /** Call it after each sync. Gives whether it looked for lost mail. */
  async afterSync(membership: () => Membership): Promise<boolean> {
    const { home, contacts, outbox, tell } = this.#parts
    const epoch = contacts.pulled?.epoch
    const restored = epoch !== undefined && epoch !== this.#epoch && epoch !== membership().epoch
    const looks = restored || this.#mailLost
    if (looks) {
      const lost = await outbox.lostSince(contacts.relayTime().getTime() - this.#retentionMs)
      // On a disk that cannot be written, the copies stay where they are, and the next sync tries again.
      if (!tryWrite(home, "queue lost mail", () => outbox.requeue(lost))) return false
    }
    this.#mailLost = false
    this.#epoch = epoch
    if (restored) {
      tryWrite(home, "store the relay's epoch", () => saveMembership(home, { ...membership(), epoch }))
      tell(RESTORED)
    }
    return looks
  }
}

/** Follows a relay to a new address. Everything else in the home folder stays. */
export async function reconnect(home: string, typed: string): Promise<string> {
  const relay = parseRelayUrl(typed, "The relay's address")
  const { keys, membership } = readDevice(home)
  await withSocket(relay, async (socket) => {
    if ((await socket.hello).relay !== membership.relayId) throw new Refused({ code: "wrong_relay", relay })
    // A device that is newer than a restored backup is unknown until it hands its log back.
    await socket.login(keys.signing).catch(tolerating("unknown_device"))
  })
  saveMembership(home, { ...membership, relay })
  return relay
}
