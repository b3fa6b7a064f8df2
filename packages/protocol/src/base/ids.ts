import { createHash, randomBytes } from "node:crypto"
import * as z from "zod"
import { MINUTE_MS } from "./limits.ts"

/** SHA-256 in lower-case hex, which is also a file name on every platform. */
export const Hash = z.string().regex(/^[0-9a-f]{64}$/)
export type Hash = string

/** The hash of the first entry in a person's log. */
export const PersonId = Hash
export type PersonId = string

/** A raw Ed25519 or X25519 public key, in base64url. */
export const PublicKey = z.string().regex(/^[\w-]{43}$/)
export type PublicKey = string

/** A device is known by its signing key, so a signature names everything needed to check it. */
export const DeviceId = PublicKey
export type DeviceId = string

/** Names a message, a session, a relay or an epoch. Short, because models read and repeat it. */
export const RandomId = z.string().regex(/^[0-9a-v]{16}$/)
export type RandomId = string

/** A keyed hash of a session, repository or branch name. The relay can compare two and learn neither. */
export const BlindName = z.string().regex(/^[\w-]{22}$/)
export type BlindName = string

/** A message's id, a dot, and the recipient's place in the envelope's list. */
export const DeliveryId = z.string().regex(/^[0-9a-v]{16}\.(0|[1-9]\d{0,2})$/)
export type DeliveryId = string

/** A compact JWS or JWE. */
export const Compact = z.string().regex(/^[\w.-]+$/)

/**
 * The relay's own proof that it once stored something. Only the relay can check it. A client shows it to a relay that
 * has since lost that thing.
 */
export const Voucher = z.string().regex(/^\w{1,100}$/)
export type Voucher = string

/** Milliseconds since 1970, within what a `Date` can hold. */
export const Timestamp = z.int().min(0).max(8.64e15)

export function hashOf(data: string | Uint8Array | Uint8Array[]): Hash {
  const hash = createHash("sha256")
  for (const part of Array.isArray(data) ? data : [data]) hash.update(part)
  return hash.digest("hex")
}

export function randomId(): RandomId {
  return Array.from(randomBytes(16), (byte) => (byte % 32).toString(32)).join("")
}

/**
 * Digits three to five count minutes, so that new ids land in a few pages of the relay's indexes. The first two digits
 * stay random: people tell ids apart by them, and they choose the file in which a home folder records a read.
 */
export function messageId(random: RandomId = randomId()): RandomId {
  const minute = Math.floor(Date.now() / MINUTE_MS).toString(32)
  return random.slice(0, 2) + minute.padStart(3, "0").slice(-3) + random.slice(5)
}

export function deliveryId(message: RandomId, slot: number): DeliveryId {
  return `${message}.${slot}`
}

export function splitDeliveryId(delivery: DeliveryId): { message: RandomId; slot: number } {
  const dot = delivery.indexOf(".")
  return { message: delivery.slice(0, dot), slot: Number(delivery.slice(dot + 1)) }
}
