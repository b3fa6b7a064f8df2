import { generateKeyPairSync } from "node:crypto"
import {
  type DeviceId,
  demand,
  groupBy,
  MAX_MERGED_KEYS,
  type MailKey,
  type Person,
  PublicKey,
  parseJson,
} from "@crosstalk/protocol"
import { type DeviceKeys, type KeyPair, keyPairOf } from "../store/device.ts"
import { openWith, sealTo } from "./sealing.ts"

export interface MailKeys {
  /** The log's current key, unless this device was added on a branch that did not know of it. Then the latest that it has. */
  current: KeyPair
  first: KeyPair
  all: ReadonlyMap<PublicKey, KeyPair>
  /** Keys of other branches, which `current` does not lead to. The person's other devices may lack them. */
  loose: KeyPair[]
}

const MailKeyPair = keyPairOf("X25519")

export function wrapMailKey({ privateKey }: Pick<KeyPair, "privateKey">, forKey: PublicKey): Promise<string> {
  return sealTo(JSON.stringify(privateKey.export({ format: "jwk" })), forKey)
}

export async function newMailKey(
  devices: { id: DeviceId; boxKey: PublicKey }[],
  replaced?: MailKeys,
): Promise<MailKey> {
  const pair = generateKeyPairSync("x25519")
  const publicKey = PublicKey.parse(pair.publicKey.export({ format: "jwk" }).x)
  const wraps = await Promise.all(devices.map(async ({ id, boxKey }) => [id, await wrapMailKey(pair, boxKey)]))
  const older = replaced ? [replaced.current, ...replaced.loose.slice(0, MAX_MERGED_KEYS)] : []
  const [previous, ...merged] = await Promise.all(older.map((key) => wrapMailKey(key, publicKey)))
  return { publicKey, wraps: Object.fromEntries(wraps), previous, merged: merged.length > 0 ? merged : undefined }
}

/** Whether a fork has left a removed device with the current key, or one of the others without some key. */
export function needsNewKey({ keyExposed, mailKey }: Person, { current, loose }: MailKeys): boolean {
  return keyExposed || current.publicKey !== mailKey.publicKey || loose.length > 0
}

/** This device opens the current key, and each key opens those that it replaced. */
export async function unwrapMailKeys(person: Person, device: DeviceKeys): Promise<MailKeys> {
  const id = device.signing.publicKey
  const listed = groupBy(person.mailKeys, ({ publicKey }) => publicKey)
  const all = new Map<PublicKey, KeyPair>()
  const open = async (wrapped: string | undefined, key: KeyPair): Promise<KeyPair | undefined> => {
    const pair = wrapped && parseJson(MailKeyPair, (await openWith(wrapped, key)) ?? "")
    if (!pair || all.has(pair.publicKey) || !listed.has(pair.publicKey)) return undefined
    all.set(pair.publicKey, pair)
    for (const { previous, merged = [] } of listed.get(pair.publicKey) ?? [])
      for (const older of [previous, ...merged]) await open(older, pair)
    return pair
  }

  const newestFirst = [person.mailKey, ...person.mailKeys.toReversed()]
  const added = person.devices.get(id)?.additions.map(({ wrap }) => wrap) ?? []
  // A device that was added after the current key was made has that key in the entry that added it.
  const [latest, ...earlier] = newestFirst.map(({ wraps }) => wraps[id])
  const roots: KeyPair[] = []
  for (const wrapped of [latest, ...added, ...earlier]) {
    const root = all.size < listed.size && (await open(wrapped, device.box))
    if (root) roots.push(root)
  }
  const [current, ...loose] = roots
  const first = all.get(person.mailKeys[0]?.publicKey ?? "")
  demand(current && first)
  return { current, first, all, loose }
}
