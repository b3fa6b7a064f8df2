import { generateKeyPairSync } from "node:crypto"
import { type DeviceId, demand, type MailKey, type Person, PublicKey, parseJson } from "@crosstalk/protocol"
import { type DeviceKeys, type KeyPair, keyPairOf } from "../store/device.ts"
import { openWith, sealTo } from "./sealing.ts"

export interface MailKeys {
  current: KeyPair
  first: KeyPair
  all: ReadonlyMap<PublicKey, KeyPair>
}

const MailKeyPair = keyPairOf("X25519")

export function wrapMailKey({ privateKey }: Pick<KeyPair, "privateKey">, forKey: PublicKey): Promise<string> {
  return sealTo(JSON.stringify(privateKey.export({ format: "jwk" })), forKey)
}

export async function newMailKey(devices: { id: DeviceId; boxKey: PublicKey }[], replaced?: KeyPair): Promise<MailKey> {
  const pair = generateKeyPairSync("x25519")
  const publicKey = PublicKey.parse(pair.publicKey.export({ format: "jwk" }).x)
  const wraps = await Promise.all(devices.map(async ({ id, boxKey }) => [id, await wrapMailKey(pair, boxKey)]))
  return { publicKey, wraps: Object.fromEntries(wraps), previous: replaced && (await wrapMailKey(replaced, publicKey)) }
}

/** This device opens the current key, and each key opens the one before it. */
export async function unwrapMailKeys(person: Person, device: DeviceKeys): Promise<MailKeys> {
  const current = await unwrap(person.mailKey.wraps[device.signing.publicKey], device.box)
  const all = new Map([[current.publicKey, current]])
  let first = current
  for (const { previous } of [...person.earlierMailKeys, person.mailKey].slice(1).reverse()) {
    first = await unwrap(previous, first)
    all.set(first.publicKey, first)
  }
  return { current, first, all }
}

async function unwrap(wrapped: string | undefined, key: KeyPair): Promise<KeyPair> {
  const pair = parseJson(MailKeyPair, (await openWith(wrapped ?? "", key)) ?? "")
  demand(pair)
  return pair
}
