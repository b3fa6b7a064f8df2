import { createPrivateKey, generateKeyPairSync, type KeyObject } from "node:crypto"
import { existsSync, rmSync, statSync } from "node:fs"
import { PersonId, PublicKey, RandomId, Refused, type Signer } from "@crosstalk/protocol"
import * as z from "zod"
import { createFile } from "../base/disk.ts"
import { syncFolder } from "../base/platform.ts"
import { HOME_FORMAT, makePrivateFolder, PRIVATE_FILE, readJson, writeJson } from "./files.ts"
import { homePath } from "./home.ts"

export interface KeyPair {
  publicKey: PublicKey
  privateKey: KeyObject
}

export interface DeviceKeys {
  signing: Signer
  box: KeyPair
}

const Membership = z.object({
  relay: z.url(),
  relayId: RandomId,
  epoch: RandomId,
  person: PersonId,
})
export type Membership = z.infer<typeof Membership>

/** A private JWK whose two halves agree. */
export const keyPairOf = (crv: "Ed25519" | "X25519"): z.ZodType<KeyPair> =>
  z
    .object({ kty: z.literal("OKP"), crv: z.literal(crv), x: PublicKey, d: PublicKey })
    .transform((key) => ({ publicKey: key.x, privateKey: createPrivateKey({ key, format: "jwk" }) }))
    .refine(({ publicKey, privateKey }) => privateKey.export({ format: "jwk" }).x === publicKey)

const KeyFile = z.object({ format: z.literal(HOME_FORMAT), signing: keyPairOf("Ed25519"), box: keyPairOf("X25519") })
const IdentityFile = Membership.extend({ format: z.literal(HOME_FORMAT) })

const REMEDY = "Restore it from a backup, or move the whole folder aside and join again with a new link."

const keysPath = (home: string): string => homePath(home, "keys")
const identityPath = (home: string): string => homePath(home, "identity")

export function hasJoined(home: string): boolean {
  return existsSync(identityPath(home))
}

export function readMembership(home: string): Membership | undefined {
  return readJson(identityPath(home), IdentityFile, REMEDY)
}

export function readDevice(home: string): { keys: DeviceKeys; membership: Membership } {
  const keys = readJson(keysPath(home), KeyFile, REMEDY)
  const membership = readMembership(home)
  if (!membership) throw new Refused({ code: "no_identity", home })
  if (!keys) throw new Refused({ code: "damaged_file", path: home, remedy: `Its keys.json is missing. ${REMEDY}` })
  return { keys, membership }
}

/** The keys of an earlier attempt to join, if there was one. */
export function readKeys(home: string): DeviceKeys | undefined {
  // An attempt that died before it wrote anything left an empty file, and no relay has heard of its keys.
  if (!hasJoined(home) && statSync(keysPath(home), { throwIfNoEntry: false })?.size === 0) rmSync(keysPath(home))
  return readJson(keysPath(home), KeyFile, REMEDY)
}

/** Keys are on disk before any relay hears of them, and are never replaced. */
export function createKeys(home: string): DeviceKeys {
  const file = {
    format: HOME_FORMAT,
    signing: generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" }),
    box: generateKeyPairSync("x25519").privateKey.export({ format: "jwk" }),
  }
  makePrivateFolder(home)
  createFile(keysPath(home), JSON.stringify(file, null, 2), { mode: PRIVATE_FILE, flush: true })
  syncFolder(home)
  return KeyFile.parse(file)
}

export function saveMembership(home: string, membership: Membership): void {
  writeJson(identityPath(home), membership)
}
