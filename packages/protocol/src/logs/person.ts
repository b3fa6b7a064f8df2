import { createPublicKey, diffieHellman, generateKeyPairSync, type KeyObject } from "node:crypto"
import * as z from "zod"
import { Compact, DeviceId, Hash, PersonId, PublicKey } from "../base/ids.ts"
import { MAX_LABEL_CHARS, MAX_LINK_DAYS, MAX_LINK_USES } from "../base/limits.ts"
import { Handle, slug } from "../base/names.ts"
import { verifyLinkUse } from "../wire/link.ts"
import { type Signer, sign, verify } from "../wire/signature.ts"
import { demand, type Entry, type Log, type LogRules, UnknownChange } from "./log.ts"

/** A removal wraps the new mail key for every other device, and must fit in one entry. */
export const MAX_DEVICES = 16
const MAX_DEVICE_NAME_CHARS = 40

const Label = z.string().min(1).max(MAX_LABEL_CHARS)
const Device = z.object({ id: DeviceId, boxKey: PublicKey, name: Label })

/** How many keys from other branches one new mail key can carry, beside the one that it replaces. */
export const MAX_MERGED_KEYS = 2

/** The private half travels in the log: wrapped for each device, with the keys that it replaces wrapped under it. */
const MailKey = z.object({
  publicKey: PublicKey,
  wraps: z.record(DeviceId, Compact),
  previous: Compact.optional(),
  merged: z.array(Compact).max(MAX_MERGED_KEYS).optional(),
})
export type MailKey = z.infer<typeof MailKey>

/** What makes a log a bot's: the one room that it posts to, and the admin who made it. */
const Bot = z.object({ room: Hash, maker: PersonId })
export type Bot = z.infer<typeof Bot>

const PersonChange = z.discriminatedUnion("op", [
  z.object({
    op: z.literal("create"),
    handle: Handle,
    name: Label,
    device: Device,
    mailKey: MailKey,
    bot: Bot.optional(),
  }),
  /** With `recovery`, its keys come from a recovery phrase, and that is their proof of whose they are. */
  z.object({ op: z.literal("add_device"), device: Device, wrap: Compact, recovery: Compact.optional() }),
  z.object({ op: z.literal("remove_device"), device: DeviceId, mailKey: MailKey }),
  /** Follows a fork, on whose branches devices may have got different keys. */
  z.object({ op: z.literal("rekey"), mailKey: MailKey }),
  /** `via` names one pairing, so that ending it cannot be undone by replaying it. `proof` shows that `via` is a link that was used. */
  z.object({ op: z.literal("pair"), peer: PersonId, via: PublicKey, proof: Compact.optional() }),
  z.object({ op: z.literal("unpair"), peer: PersonId, via: z.array(PublicKey).min(1).max(2) }),
  z.object({
    op: z.literal("link"),
    key: PublicKey,
    uses: z.int().min(1).max(MAX_LINK_USES),
    days: z.number().positive().max(MAX_LINK_DAYS),
    room: Hash.optional(),
  }),
  z.object({ op: z.literal("revoke_link"), key: PublicKey }),
])
export type PersonChange = z.infer<typeof PersonChange> | UnknownChange

interface ListedDevice extends z.infer<typeof Device> {
  /** A recovery key gets each mail key as a machine does, and can sign nothing but the addition of a machine. */
  recovery?: boolean
  addedBy?: DeviceId
  /** The entries that added it, each with the mail key of the time wrapped for it. The first device's has no wrap. */
  additions: { entry: Hash; wrap?: string }[]
  /** The entries that removed it, or that removed the device that added it on another branch. */
  removedBy: Hash[]
}

export interface Person {
  handle: Handle
  name: string
  /** A bot's log has only its first entry, so a bot can never pair, make a link or add a device. */
  bot?: Bot
  /** Every device that the log has listed. */
  devices: Map<DeviceId, ListedDevice>
  mailKey: MailKey
  /**
   * Two branches each removed a device, so a removed device holds every key. Nothing may be sealed to this person until
   * one of their devices signs a `rekey`.
   */
  keyExposed: boolean
  /** Every key that the log has had, oldest first. */
  mailKeys: MailKey[]
  /** This person's half of each pairing. */
  pairings: Map<PersonId, PublicKey>
  endedPairings: Map<PersonId, Set<PublicKey>>
  /** Other people's links that this person has proved to hold, by inviter. */
  usedLinks: Map<PersonId, Set<PublicKey>>
  unpairCount: number
  links: Map<PublicKey, { uses: number; room?: Hash; madeBy: DeviceId; joined: Set<PersonId>; revoked: boolean }>
}
export type PersonLog = Log<Person>

export const personRules: LogRules<PersonChange, Person> = {
  purpose: "person-entry",
  change: PersonChange,
  unknownChange: UnknownChange,

  begin({ hash, signer, change }) {
    demand(change.op === "create" && change.device.id === signer)
    return {
      handle: change.handle,
      name: change.name,
      bot: change.bot,
      devices: new Map([[signer, { ...change.device, additions: [{ entry: hash }], removedBy: [] }]]),
      mailKey: change.mailKey,
      keyExposed: false,
      mailKeys: [change.mailKey],
      pairings: new Map(),
      endedPairings: new Map(),
      usedLinks: new Map(),
      unpairCount: 0,
      links: new Map(),
    }
  },

  allows(person, { signer, change }) {
    if (person.bot || !hasDevice(person, signer)) return false
    if (person.devices.get(signer)?.recovery && (change.op !== "add_device" || change.recovery)) return false
    switch (change.op) {
      case "create":
        return false
      case "add_device":
        return !person.devices.has(change.device.id) && currentDevices(person).length < MAX_DEVICES
      case "remove_device":
        return hasDevice(person, change.device)
      case "pair":
        return !person.endedPairings.get(change.peer)?.has(change.via)
      case "link":
        return !person.links.has(change.key)
      case "revoke_link":
        return person.links.has(change.key)
      default:
        return true
    }
  },

  /** What takes something away always stands. What grants something is void if another branch removed its signer. */
  apply(person, entry, ancestry) {
    const { hash, signer, change } = entry
    const concurrent = ancestry.concurrentWith(entry)
    const voidedBy = [
      ...(person.devices.get(signer)?.removedBy ?? []),
      ...concurrent.flatMap((other) => (removedDevice(other.change) === signer ? other.hash : [])),
    ]
    if (change.op === "remove_device" || change.op === "rekey") replaceKey(person, change, concurrent)
    switch (change.op) {
      case "add_device": {
        const name = unusedName(person, change.device.name)
        const added = { ...change.device, name, recovery: change.recovery !== undefined, addedBy: signer }
        const device = person.devices.get(added.id) ?? { ...added, additions: [], removedBy: [] }
        device.additions.push({ entry: hash, wrap: change.wrap })
        device.removedBy = [...new Set([...device.removedBy, ...voidedBy])].sort()
        person.devices.set(device.id, device)
        // Two branches together can pass the limit.
        if (currentDevices(person).length > MAX_DEVICES) device.removedBy.push(hash)
        return
      }
      case "remove_device":
        person.devices.get(change.device)?.removedBy.push(hash)
        for (const link of person.links.values()) link.revoked ||= link.madeBy === change.device
        return
      case "pair": {
        const unpaired = concurrent.some(({ change: other }) => other.op === "unpair" && other.peer === change.peer)
        if (voidedBy.length > 0 || unpaired || person.endedPairings.get(change.peer)?.has(change.via)) {
          // This ends no pairing, since another device may have signed the same one. It keeps their mail readable.
          record(person.endedPairings, change.peer, [])
          return
        }
        person.pairings.set(change.peer, change.via)
        if (change.proof !== undefined) record(person.usedLinks, change.peer, [change.via])
        person.links.get(change.via)?.joined.add(change.peer)
        return
      }
      case "unpair":
        person.pairings.delete(change.peer)
        // The former peer may hold any earlier link, so none of those can pair the two again.
        record(person.endedPairings, change.peer, [...change.via, ...person.links.keys()])
        person.unpairCount += 1
        return
      case "link": {
        const { key, uses, room } = change
        const link = person.links.get(key) ?? { uses, room, madeBy: signer, joined: new Set(), revoked: false }
        link.revoked ||= voidedBy.length > 0
        person.links.set(key, link)
        return
      }
      case "revoke_link": {
        const link = person.links.get(change.key)
        if (link) link.revoked = true
        return
      }
    }
  },

  async verifyProofs(change, person) {
    if ("mailKey" in change) demand(canSealTo(change.mailKey.publicKey))
    if (change.op === "create" || change.op === "add_device") demand(canSealTo(change.device.boxKey))
    if (change.op === "add_device" && change.recovery !== undefined) {
      const { signer, payload } = await verify("recovery-owner", z.object({ person: PersonId }), change.recovery)
      demand(signer === change.device.id && payload.person === person)
    }
    if (change.op !== "pair") return
    demand(change.peer !== person)
    if (change.proof !== undefined) demand((await verifyLinkUse(change.proof, person)) === change.via)
  },
}

/** Without this, anyone could list the public half of a recovery key, and a relay could pass their log off as its owner's. */
export function proveRecoveryOwner(key: Signer, person: PersonId): Promise<string> {
  return sign("recovery-owner", { person }, key)
}

function removedDevice(change: PersonChange): DeviceId | undefined {
  return change.op === "remove_device" ? change.device : undefined
}

/** A key that was made without knowledge of some removal may have been wrapped for the removed device. */
function replaceKey(
  person: Person,
  change: PersonChange & { mailKey: MailKey },
  concurrent: Entry<PersonChange>[],
): void {
  person.mailKeys.push(change.mailKey)
  if (!concurrent.some((other) => removedDevice(other.change))) {
    person.mailKey = change.mailKey
    person.keyExposed = false
  } else if (removedDevice(change)) person.keyExposed = true
}

let probe: KeyObject | undefined

/** Key agreement fails on a low-order X25519 key. Such a key in a log would stop every post to its owner's rooms. */
function canSealTo(x: PublicKey): boolean {
  probe ??= generateKeyPairSync("x25519").privateKey
  try {
    diffieHellman({
      privateKey: probe,
      publicKey: createPublicKey({ key: { kty: "OKP", crv: "X25519", x }, format: "jwk" }),
    })
    return true
  } catch {
    return false
  }
}

/** Users remove a device by name, so each name is made unique and easy to type. */
function unusedName(person: Person, asked: string): string {
  const taken = new Set(currentDevices(person).map(({ name }) => slug(name)))
  const wanted = slug(asked, MAX_DEVICE_NAME_CHARS) || "machine"
  let name = wanted
  for (let count = 2; taken.has(name); count++) name = `${wanted}-${count}`
  return name
}

function record(byPeer: Map<PersonId, Set<PublicKey>>, peer: PersonId, keys: PublicKey[]): void {
  byPeer.set(peer, new Set([...(byPeer.get(peer) ?? []), ...keys]))
}

/** Machines and recovery keys. */
export function currentDevices({ devices }: Person): ListedDevice[] {
  return [...devices.values()].filter(({ removedBy }) => removedBy.length === 0)
}

export function hasDevice(person: Person, device: DeviceId): boolean {
  return person.devices.get(device)?.removedBy.length === 0
}

/** Whatever a device signs names a head of its person's log, and counts only if that head lists the device. */
export function listedAt({ state, ancestry }: PersonLog, head: Hash, device: DeviceId): boolean {
  const { additions = [], removedBy = [], recovery } = state.devices.get(device) ?? {}
  const known = (entry: Hash): boolean => ancestry.follows(head, entry)
  return !recovery && additions.some(({ entry }) => known(entry)) && !removedBy.some(known)
}

/** The head that `device` names in what it signs. While a fork is open, only some of the tips may list it. */
export function headFor(log: PersonLog, device: DeviceId): Hash {
  return log.tips.find((tip) => listedAt(log, tip, device)) ?? (log.tips[0] as Hash)
}
