/** Every use of encryption, with the algorithms pinned. The relay imports none of it. */
import { createCipheriv, createDecipheriv, randomBytes, subtle, type webcrypto } from "node:crypto"
import { jwkOf, type PublicKey, parseJson } from "@crosstalk/protocol"
import { CompactEncrypt, compactDecrypt, decodeProtectedHeader, flattenedDecrypt, GeneralEncrypt } from "jose"
import * as z from "zod"
import type { KeyPair } from "../store/device.ts"

const KEY_WRAP = "ECDH-ES+A256KW"
const CIPHER = "A256GCM"
const PINNED = { contentEncryptionAlgorithms: [CIPHER], maxDecompressedLength: 0 }
const FOR_KEY_PAIRS = { ...PINNED, keyManagementAlgorithms: [KEY_WRAP] }

const GeneralJwe = z.object({
  protected: z.string(),
  iv: z.string(),
  ciphertext: z.string(),
  tag: z.string(),
  recipients: z.array(z.object({ header: z.looseObject({ kid: z.string() }), encrypted_key: z.string() })),
})

const text = ({ plaintext }: { plaintext: Uint8Array }): string => new TextDecoder().decode(plaintext)
const failed = (): undefined => undefined

/** One ciphertext that each of `keys` can open. */
export async function sealToAll(plaintext: string, keys: Iterable<PublicKey>): Promise<string> {
  const jwe = new GeneralEncrypt(Buffer.from(plaintext)).setProtectedHeader({ enc: CIPHER })
  for (const kid of new Set(keys)) jwe.addRecipient(jwkOf("X25519", kid)).setUnprotectedHeader({ alg: KEY_WRAP, kid })
  return JSON.stringify(await jwe.encrypt())
}

/** Picks its recipient by key id: trying each in turn would cost a key agreement for every member of a room. */
export async function openWithAny(sealed: string, keys: ReadonlyMap<PublicKey, KeyPair>): Promise<string | undefined> {
  const { recipients = [], ...shared } = parseJson(GeneralJwe, sealed) ?? { ciphertext: "" }
  const recipient = recipients.find(({ header }) => keys.has(header.kid))
  const key = recipient && keys.get(recipient.header.kid)
  return key && flattenedDecrypt({ ...shared, ...recipient }, key.privateKey, FOR_KEY_PAIRS).then(text, failed)
}

export function isForOtherKeys(sealed: string, keys: ReadonlyMap<PublicKey, KeyPair>): boolean {
  return parseJson(GeneralJwe, sealed)?.recipients.every(({ header }) => !keys.has(header.kid)) ?? false
}

export function sealTo(plaintext: string, kid: PublicKey): Promise<string> {
  return new CompactEncrypt(Buffer.from(plaintext))
    .setProtectedHeader({ alg: KEY_WRAP, enc: CIPHER, kid })
    .encrypt(jwkOf("X25519", kid))
}

export async function openWith(sealed: string, key: KeyPair | undefined): Promise<string | undefined> {
  return key && compactDecrypt(sealed, key.privateKey, FOR_KEY_PAIRS).then(text, failed)
}

export type SecretKey = webcrypto.CryptoKey

/** Raw bytes would be imported again at every use. */
export function importSecret(secret: Uint8Array): Promise<SecretKey> {
  return subtle.importKey("raw", secret, "AES-GCM", false, ["encrypt", "decrypt"])
}

export function sealUnder(plaintext: string, kid: string | undefined, secret: Uint8Array | SecretKey): Promise<string> {
  return new CompactEncrypt(Buffer.from(plaintext)).setProtectedHeader({ alg: "dir", enc: CIPHER, kid }).encrypt(secret)
}

export function openUnder(sealed: string, secret: Uint8Array | SecretKey): Promise<string | undefined> {
  return compactDecrypt(sealed, secret, { ...PINNED, keyManagementAlgorithms: ["dir"] }).then(text, failed)
}

export function keyIdOf(sealed: string): string {
  try {
    return String(decodeProtectedHeader(sealed).kid)
  } catch {
    // It names no key, so no key will open it.
    return ""
  }
}

/** For slices, which are too large to encode as a JWE. Each key is used once, so the nonce can be fixed. */
const SLICE_NONCE = Buffer.alloc(12)
const TAG_BYTES = 16

export function sealBytes(data: Buffer): { key: string; sealed: Buffer } {
  const key = randomBytes(32)
  const cipher = createCipheriv("aes-256-gcm", key, SLICE_NONCE)
  return {
    key: key.toString("base64url"),
    sealed: Buffer.concat([cipher.update(data), cipher.final(), cipher.getAuthTag()]),
  }
}

export function openBytes(sealed: Buffer, key: string): Buffer | undefined {
  try {
    const decipher = createDecipheriv("aes-256-gcm", Buffer.from(key, "base64url"), SLICE_NONCE, {
      authTagLength: TAG_BYTES,
    })
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES))
    return Buffer.concat([decipher.update(sealed.subarray(0, -TAG_BYTES)), decipher.final()])
  } catch {
    // The wrong key or altered bytes: the caller reports either.
    return undefined
  }
}
