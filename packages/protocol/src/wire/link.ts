import { createHash, randomBytes } from "node:crypto"
import * as z from "zod"
import { PersonId, type PublicKey } from "../base/ids.ts"
import { Refused } from "./refusal.ts"
import { RELAY_PATH, relayUrlOf } from "./relay-url.ts"
import { keysFromSeed, type Signer, sign, verify } from "./signature.ts"

/** An invitation. The secret is in the URL's fragment, which a browser does not send. */
export interface Link {
  relay: string
  seed: string
  /** Absent in an admin's link, which admits and pairs nobody. */
  inviter?: PersonId
}

const LINK_FORMAT = "1"
/** Hex, because chat tools eat underscores and hyphens, and some change case. */
const SECRET = /1([\da-f]{32})([\da-f]{64})?/
/** The match stops at `?`, `&` and `=`, so that a mail filter's host is never taken for the relay's. */
const ORIGIN = /(https?:\/\/[^/\\?&=#<>|"'`[\]()]*(?:\[[\da-f:]+\])?(?::\d+)?)/
/** Proofpoint's third format writes `#` as `*`. */
const LINK_PATTERN = new RegExp(`${ORIGIN.source}(${RELAY_PATH.source})/(join)/?[#*]${SECRET.source}`, "i")

export function newLink(relay: string, inviter?: PersonId): Link {
  return { relay, seed: randomBytes(16).toString("hex"), inviter }
}

export function formatLink({ relay, seed, inviter = "" }: Link): string {
  return `${relay}/join#${LINK_FORMAT}${seed}${inviter}`
}

/** Finds the link in whatever a chat tool or a mail client made of it: wrapped, quoted, bracketed or in a sentence. */
export function parseLink(pasted: string): Link {
  const unwrapped = unwrap(pasted)
  const match = LINK_PATTERN.exec(unwrapped)
  const [whole = "", origin = "", path = "", word, seed, inviter] = match ?? []
  const cutShort = !inviter && /^[\da-f]{8}/i.test(unwrapped.slice((match?.index ?? 0) + whole.length))
  if (!seed || cutShort || !URL.canParse(origin)) throw new Refused({ code: "link_malformed" })
  // A proxy may heed the case of a path, so that is kept unless the whole link's has been changed.
  const relay = relayUrlOf(new URL(origin + (word === "join" ? path : path.toLowerCase())))
  return { relay, seed: seed.toLowerCase(), inviter: inviter?.toLowerCase() }
}

/** Undoes line breaks, and mail filters' escapes, even nested ones. It makes no network request. */
function unwrap(pasted: string): string {
  const joined = (text: string): string => text.replace(/\n[\s>]*|[\s\p{Cf}]/gu, "")
  const decoded = (text: string): string =>
    text.replace(/%(?:25)*([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
  // Proofpoint's second format writes `%` as `-` and `/` as `_`.
  const unfiltered = decoded(joined(pasted)).replace(/https?-3a__[\w.-]+/gi, (link) =>
    decoded(link.replaceAll("-", "%").replaceAll("_", "/")),
  )
  return joined(unfiltered)
}

export function linkSigner({ seed }: Link): Signer {
  return keysFromSeed("Ed25519", createHash("sha256").update(seed).digest())
}

const LinkUse = z.object({ person: PersonId })

/** Shows anyone that `person` held the link, without showing the link. */
export function proveLinkUse(link: Link, person: PersonId): Promise<string> {
  return sign("link-use", { person }, linkSigner(link))
}

/** Gives the link's public key. */
export async function verifyLinkUse(proof: string, person: PersonId): Promise<PublicKey> {
  const { signer, payload } = await verify("link-use", LinkUse, proof)
  if (payload.person !== person) throw new Refused({ code: "bad_signature" })
  return signer
}
