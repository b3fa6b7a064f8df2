/** A recovery phrase gives the keys of one more device in the log. That device is on paper, and can only add a machine. */

import {
  badInput,
  extendLog,
  hasDevice,
  isRefused,
  type PersonLog,
  personRules,
  proveRecoveryOwner,
  Refused,
  signEntry,
  slug,
  type VouchedLog,
} from "@crosstalk/protocol"
import type { RelaySocket } from "../connection/socket.ts"
import { machineName, withSocket } from "../identity/join.ts"
import { unwrapMailKeys, wrapMailKey } from "../identity/mail-keys.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { LogFiles, storedLog } from "../store/contact-files.ts"
import { type DeviceKeys, saveMembership } from "../store/device.ts"
import { markFootprintsExplained } from "../store/published-checkouts.ts"
import { endPhrases, keysForNewDevice, requireRoomForDevice } from "./devices.ts"
import { keysOfPhrase, newPhrase } from "./phrase.ts"

export { parsePhrase } from "./phrase.ts"

const MAX_ATTEMPTS = 5

/** The phrase is stored nowhere. The earlier one ends last, so that a failure leaves its owner with one that works. */
export async function makePhrase({ contacts }: Pick<IdentityParts, "contacts">): Promise<string> {
  requireRoomForDevice(contacts.me.state)
  const phrase = newPhrase()
  const { signing, box } = keysOfPhrase(phrase)
  await contacts.append(async () => ({
    op: "add_device",
    device: { id: signing.publicKey, boxKey: box.publicKey, name: "recovery-phrase" },
    wrap: await wrapMailKey((await contacts.mailKeys()).current, box.publicKey),
    recovery: await proveRecoveryOwner(signing, contacts.self),
  }))
  await endPhrases(contacts, signing.publicKey)
  return phrase
}

/** Adds this machine to the identity that the phrase was made for. Safe to run again after any failure. */
export async function recover(
  home: string,
  relay: string,
  askPhrase: () => Promise<string>,
  name = machineName(),
): Promise<void> {
  const keys = keysForNewDevice(home)
  const recovery = keysOfPhrase(await askPhrase())
  await withSocket(relay, async (socket) => {
    const { relay: relayId, epoch } = await socket.hello
    for (let attempts = 1; ; attempts++) {
      try {
        const { log, vouched } = await addMachine(socket, recovery, keys, slug(name, 40) || "machine")
        new LogFiles(home, "people").write(log.id, storedLog(vouched))
        saveMembership(home, { relay, relayId, epoch, person: log.id })
        return markFootprintsExplained(home)
      } catch (error) {
        if (!isRefused(error, "stale_head") || attempts === MAX_ATTEMPTS) throw error
      }
    }
  })
}

interface Owner {
  log: PersonLog
  vouched: VouchedLog
}

async function addMachine(socket: RelaySocket, recovery: DeviceKeys, keys: DeviceKeys, name: string): Promise<Owner> {
  const owner = await ownerOf(socket, recovery)
  const { state, tips } = owner.log
  const device = { id: keys.signing.publicKey, boxKey: keys.box.publicKey, name }
  if (hasDevice(state, device.id)) return owner
  if (state.devices.has(device.id))
    throw badInput(
      "The keys in this home folder were removed from your identity. Move that folder aside and try again.",
    )
  requireRoomForDevice(state)
  const wrap = await wrapMailKey((await unwrapMailKeys(state, recovery)).current, device.boxKey)
  return ownerOf(
    socket,
    recovery,
    await signEntry(personRules, tips, { op: "add_device", device, wrap }, recovery.signing),
  )
}

/** A log can list a recovery key only with that key's proof, so the relay cannot pass off another's. */
async function ownerOf(socket: RelaySocket, { signing }: DeviceKeys, entry?: string): Promise<Owner> {
  const vouched = await socket.request("recover", { proof: await socket.challenge("recovery", signing), entry })
  const log = await extendLog(personRules, [], vouched.entries).catch((error: unknown) => {
    throw isRefused(error, "bad_log_entry", "bad_signature") ? new Refused({ code: "phrase_mismatch" }) : error
  })
  if (log.stopped) throw new Refused({ code: "upgrade_needed", what: "Your identity", ...log.stopped })
  if (!log.state.devices.get(signing.publicKey)?.recovery) throw new Refused({ code: "phrase_mismatch" })
  if (!hasDevice(log.state, signing.publicKey)) throw new Refused({ code: "phrase_ended" })
  return { log, vouched }
}
