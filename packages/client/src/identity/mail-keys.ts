import { generateKeyPairSync } from "node:crypto"
import { type DeviceId, demand, type MailKey, type Person, PublicKey, parseJson } from "@crosstalk/protocol"
import { type DeviceKeys, type KeyPair, keyPairOf } from "../home/device.ts"
import { openWith, sealTo } from "./sealing.ts"

export interface MailKeys {
  current: KeyPair
  first: KeyPair
  all: ReadonlyMap<PublicKey, KeyPair>
}

const MailKeyPair = keyPairOf("X25519")

export async function newMailKey(devices: { id: DeviceId; boxKey: PublicKey }[]): Promise<MailKey> {
  const jwk = generateKeyPairSync("x25519").privateKey.export({ format: "jwk" })
  const wraps = await Promise.all(
    devices.map(async ({ id, boxKey }) => [id, await sealTo(JSON.stringify(jwk), boxKey)]),
  )
  return { publicKey: PublicKey.parse(jwk.x), wraps: Object.fromEntries(wraps) }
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
