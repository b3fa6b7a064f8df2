/** Every use of encryption, with the algorithms pinned. The relay imports none of it. */
import { type CipherGCM, createCipheriv, createDecipheriv, randomBytes } from "node:crypto"
import { type PublicKey, parseJson } from "@crosstalk/protocol"
import { CompactEncrypt, compactDecrypt, decodeProtectedHeader, flattenedDecrypt, GeneralEncrypt, type JWK } from "jose"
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

const jwkOf = (x: PublicKey): JWK => ({ kty: "OKP", crv: "X25519", x })
const text = ({ plaintext }: { plaintext: Uint8Array }): string => new TextDecoder().decode(plaintext)
const failed = (): undefined => undefined

/** One ciphertext that each of `keys` can open. */
export async function sealToAll(plaintext: string, keys: Iterable<PublicKey>): Promise<string> {
  const jwe = new GeneralEncrypt(Buffer.from(plaintext)).setProtectedHeader({ enc: CIPHER })
  for (const kid of new Set(keys)) jwe.addRecipient(jwkOf(kid)).setUnprotectedHeader({ alg: KEY_WRAP, kid })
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
    .encrypt(jwkOf(kid))
}

export async function openWith(sealed: string, key: KeyPair | undefined): Promise<string | undefined> {
  return key && compactDecrypt(sealed, key.privateKey, FOR_KEY_PAIRS).then(text, failed)
}

export function sealUnder(plaintext: string, kid: string, secret: Uint8Array): Promise<string> {
  return new CompactEncrypt(Buffer.from(plaintext)).setProtectedHeader({ alg: "dir", enc: CIPHER, kid }).encrypt(secret)
}

export function openUnder(sealed: string, secret: Uint8Array): Promise<string | undefined> {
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

const KEY_BYTES = 32
const NONCE_BYTES = 12
const TAG_BYTES = 16
/** A slice's key is used once, so its nonce can be fixed. */
const SLICE_NONCE = Buffer.alloc(NONCE_BYTES)

/** In base64url. */
export function newSecret(): string {
  return randomBytes(KEY_BYTES).toString("base64url")
}

/**
 * For slices. Each call of `chunks` gives the ciphertext and its tag again, cut to `chunkBytes`. All calls use one key
 * and nonce, so `data` must never change.
 */
export function sealBytes(data: Buffer): { key: string; chunks(chunkBytes: number): Generator<Buffer> } {
  const key = newSecret()
  function* chunks(chunkBytes: number): Generator<Buffer> {
    const cipher = cipherOf(key, SLICE_NONCE)
    let at = 0
    for (; at + chunkBytes <= data.length; at += chunkBytes) yield cipher.update(data.subarray(at, at + chunkBytes))
    yield* cut(Buffer.concat(finish(cipher, data.subarray(at))), chunkBytes)
  }
  return { key, chunks }
}

export function* cut(bytes: Buffer, chunkBytes: number): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes)
}

export function openBytes(sealed: Buffer, key: string): Buffer | undefined {
  return decrypt(sealed, key, SLICE_NONCE)
}

/** For messages, under a key that seals many: a random nonce, the ciphertext and the tag, in base64url. */
export function sealText(plaintext: string, key: string): string {
  const nonce = randomBytes(NONCE_BYTES)
  return Buffer.concat([nonce, ...finish(cipherOf(key, nonce), Buffer.from(plaintext))]).toString("base64url")
}

export function openText(sealed: string, key: string): string | undefined {
  const bytes = Buffer.from(sealed, "base64url")
  return decrypt(bytes.subarray(NONCE_BYTES), key, bytes.subarray(0, NONCE_BYTES))?.toString()
}

function cipherOf(key: string, nonce: Buffer): CipherGCM {
  return createCipheriv("aes-256-gcm", Buffer.from(key, "base64url"), nonce)
}

function finish(cipher: CipherGCM, rest: Buffer): Buffer[] {
  return [cipher.update(rest), cipher.final(), cipher.getAuthTag()]
}

function decrypt(sealed: Buffer, key: string, nonce: Buffer): Buffer | undefined {
  try {
    const decipher = createDecipheriv("aes-256-gcm", Buffer.from(key, "base64url"), nonce, { authTagLength: TAG_BYTES })
    const data = decipher.setAuthTag(sealed.subarray(-TAG_BYTES)).update(sealed.subarray(0, -TAG_BYTES))
    // It checks the tag. In this mode it gives no more bytes.
    decipher.final()
    return data
  } catch {
    // The wrong key or altered bytes: the caller reports either.
    return undefined
  }
}
