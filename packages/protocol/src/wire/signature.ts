/**
 * Compact JWS (RFC 7515) with Ed25519, on Node's synchronous calls. Through WebCrypto, as a JOSE library goes, the trip
 * to a worker thread costs three times the signature.
 */

import {
  createPrivateKey,
  createPublicKey,
  type KeyObject,
  sign as signBytes,
  verify as verifyBytes,
} from "node:crypto"
import * as z from "zod"
import { decode, encode, isBase64url } from "../base/base64url.ts"
import { PublicKey } from "../base/ids.ts"
import { parseJson } from "../base/json.ts"
import { Refused } from "./refusal.ts"

const ALGORITHM = "Ed25519"

/** Goes in the `typ` header, so that a signature made for one purpose is worthless for another. */
export type Purpose =
  | "login"
  | "link-visit"
  | "link-use"
  | "recovery"
  | "recovery-owner"
  | "person-entry"
  | "room-entry"
  | "attention"
  | "approval-request"
  | "approval-verdict"
  | "message"
  | "session-card"
  | "footprint"
  | "presence-grant"

export interface Signer {
  publicKey: PublicKey
  privateKey: KeyObject
}

export interface Signed<Payload> {
  signer: PublicKey
  payload: Payload
}

/** RFC 8410: a PKCS #8 key is these bytes, then the 32 of its seed. */
const PKCS8_PREFIXES = { Ed25519: "302e020100300506032b657004220420", X25519: "302e020100300506032b656e04220420" }

export function keysFromSeed(
  curve: keyof typeof PKCS8_PREFIXES,
  seed: Uint8Array,
): { publicKey: PublicKey; privateKey: KeyObject } {
  const key = Buffer.concat([Buffer.from(PKCS8_PREFIXES[curve], "hex"), seed])
  const privateKey = createPrivateKey({ key, format: "der", type: "pkcs8" })
  return { privateKey, publicKey: PublicKey.parse(privateKey.export({ format: "jwk" }).x) }
}

/** No extension is understood, so a header may mark none as critical. */
const JwsHeader = z.object({
  alg: z.literal(ALGORITHM),
  typ: z.string(),
  kid: PublicKey,
  crit: z.undefined().optional(),
})

export async function sign(purpose: Purpose, payload: object, signer: Signer): Promise<string> {
  const header = { alg: ALGORITHM, typ: `crosstalk-${purpose}`, kid: signer.publicKey }
  const signed = `${encode(JSON.stringify(header))}.${encode(JSON.stringify(payload))}`
  return `${signed}.${signBytes(null, Buffer.from(signed), signer.privateKey).toString("base64url")}`
}

/** Proves only that `signer` signed it. The caller must check whose key that is. */
export async function verify<Payload>(
  purpose: Purpose,
  schema: z.ZodType<Payload>,
  jws: string,
): Promise<Signed<Payload>> {
  const signed = decodeUnverified(purpose, schema, jws)
  if (!isSignedBy(signed.signer, jws)) throw new Refused({ code: "bad_signature" })
  return signed
}

function isSignedBy(x: PublicKey, jws: string): boolean {
  const end = jws.lastIndexOf(".")
  try {
    const key = createPublicKey({ key: { kty: "OKP", crv: ALGORITHM, x }, format: "jwk" })
    return verifyBytes(null, Buffer.from(jws.slice(0, end)), key, decode(jws.slice(end + 1)))
  } catch {
    return false
  }
}

/** Reads a JWS without checking its signature. Safe only if it was verified before it was stored. */
export function decodeUnverified<Payload>(purpose: Purpose, schema: z.ZodType<Payload>, jws: string): Signed<Payload> {
  const parts = jws.split(".", 4)
  const [header = "", body = ""] = parts
  const { typ, kid: signer } = decodePart(JwsHeader, header) ?? {}
  const payload = signer && parts.length === 3 && typ === `crosstalk-${purpose}` && decodePart(schema, body)
  if (!payload) throw new Refused({ code: "bad_signature" })
  return { signer, payload }
}

function decodePart<Value>(schema: z.ZodType<Value>, part: string): Value | undefined {
  return isBase64url(part) ? parseJson(schema, Buffer.from(part, "base64url").toString()) : undefined
}
