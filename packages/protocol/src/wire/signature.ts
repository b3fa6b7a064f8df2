import { createPrivateKey, type KeyObject } from "node:crypto"
import { CompactSign, compactVerify, decodeJwt, decodeProtectedHeader, type JWK } from "jose"
import type * as z from "zod"
import { PublicKey } from "../base/ids.ts"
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

export function sign(purpose: Purpose, payload: object, signer: Signer): Promise<string> {
  return new CompactSign(Buffer.from(JSON.stringify(payload)))
    .setProtectedHeader({ alg: ALGORITHM, typ: `crosstalk-${purpose}`, kid: signer.publicKey })
    .sign(signer.privateKey)
}

/** jose keeps an imported key for as long as it sees the same object. Anyone can name a key, so the cache is bounded. */
const jwks = new Map<string, JWK>()
const MAX_CACHED_KEYS = 1000

export function jwkOf(crv: "Ed25519" | "X25519", x: PublicKey): JWK {
  if (jwks.size >= MAX_CACHED_KEYS) jwks.clear()
  const jwk = jwks.get(crv + x) ?? { kty: "OKP", crv, x }
  jwks.set(crv + x, jwk)
  return jwk
}

/** Proves only that `signer` signed it. The caller must check whose key that is. */
export async function verify<Payload>(
  purpose: Purpose,
  schema: z.ZodType<Payload>,
  jws: string,
): Promise<Signed<Payload>> {
  const signed = decodeUnverified(purpose, schema, jws)
  try {
    await compactVerify(jws, jwkOf("Ed25519", signed.signer), { algorithms: [ALGORITHM] })
  } catch {
    throw new Refused({ code: "bad_signature" })
  }
  return signed
}

/** Reads a JWS without checking its signature. Safe only if it was verified before it was stored. */
export function decodeUnverified<Payload>(purpose: Purpose, schema: z.ZodType<Payload>, jws: string): Signed<Payload> {
  try {
    const { typ, kid } = decodeProtectedHeader(jws)
    if (typ === `crosstalk-${purpose}`) return { signer: PublicKey.parse(kid), payload: schema.parse(decodeJwt(jws)) }
  } catch {
    // Refused below, like a signature for another purpose.
  }
  throw new Refused({ code: "bad_signature" })
}
