import { createPublicKey, diffieHellman, generateKeyPairSync, type KeyObject } from "node:crypto"
import * as z from "zod"
import { Compact, DeviceId, Hash, PersonId, PublicKey } from "../base/ids.ts"
import { MAX_LABEL_CHARS, MAX_LINK_DAYS, MAX_LINK_USES } from "../base/limits.ts"
import { Handle, slug } from "../base/names.ts"
import { verifyLinkUse } from "../wire/link.ts"
import { demand, type Log, type LogRules, UnknownChange } from "./log.ts"

/** A removal wraps the new mail key for every other device, and must fit in one entry. */
export const MAX_DEVICES = 16
const MAX_DEVICE_NAME_CHARS = 40

const Label = z.string().min(1).max(MAX_LABEL_CHARS)
const Device = z.object({ id: DeviceId, boxKey: PublicKey, name: Label })

/** The private half travels in the log: wrapped for each device, with the key that it replaces wrapped under it. */
const MailKey = z.object({ publicKey: PublicKey, wraps: z.record(DeviceId, Compact), previous: Compact.optional() })
export type MailKey = z.infer<typeof MailKey>

const PersonChange = z.discriminatedUnion("op", [
  z.object({ op: z.literal("create"), handle: Handle, name: Label, device: Device, mailKey: MailKey }),
  z.object({ op: z.literal("add_device"), device: Device, wrap: Compact }),
  z.object({ op: z.literal("remove_device"), device: DeviceId, mailKey: MailKey }),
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

export interface Person {
  handle: Handle
  name: string
  /** Every device that the log has listed, with the positions of the entries that added and removed it. */
  devices: Map<DeviceId, z.infer<typeof Device> & { added: number; removed?: number }>
  mailKey: MailKey
  /** Oldest first. */
  earlierMailKeys: MailKey[]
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

  begin(change, signer) {
    demand(change.op === "create" && change.device.id === signer)
    return {
      handle: change.handle,
      name: change.name,
      devices: new Map([[signer, { ...change.device, added: 0 }]]),
      mailKey: change.mailKey,
      earlierMailKeys: [],
      pairings: new Map(),
      endedPairings: new Map(),
      usedLinks: new Map(),
      unpairCount: 0,
      links: new Map(),
    }
  },

  apply(person, change, signer, position) {
    demand(hasDevice(person, signer) && change.op !== "create")
    switch (change.op) {
      case "add_device": {
        demand(!person.devices.has(change.device.id) && currentDevices(person).length < MAX_DEVICES)
        const name = unusedName(person, change.device.name)
        person.devices.set(change.device.id, { ...change.device, name, added: position })
        person.mailKey.wraps[change.device.id] = change.wrap
        return
      }
      case "remove_device": {
        const device = person.devices.get(change.device)
        demand(device && device.removed === undefined)
        device.removed = position
        person.earlierMailKeys.push(person.mailKey)
        person.mailKey = change.mailKey
        for (const link of person.links.values()) link.revoked ||= link.madeBy === device.id
        return
      }
      case "pair":
        demand(!person.endedPairings.get(change.peer)?.has(change.via))
        person.pairings.set(change.peer, change.via)
        if (change.proof !== undefined) record(person.usedLinks, change.peer, [change.via])
        person.links.get(change.via)?.joined.add(change.peer)
        return
      case "unpair":
        person.pairings.delete(change.peer)
        // The former peer may hold any earlier link, so none of those can pair the two again.
        record(person.endedPairings, change.peer, [...change.via, ...person.links.keys()])
        person.unpairCount += 1
        return
      case "link":
        demand(!person.links.has(change.key))
        person.links.set(change.key, {
          uses: change.uses,
          room: change.room,
          madeBy: signer,
          joined: new Set(),
          revoked: false,
        })
        return
      case "revoke_link": {
        const link = person.links.get(change.key)
        demand(link)
        link.revoked = true
        return
      }
    }
  },

  async verifyProofs(change, person) {
    if ("mailKey" in change) demand(canSealTo(change.mailKey.publicKey))
    if (change.op === "create" || change.op === "add_device") demand(canSealTo(change.device.boxKey))
    if (change.op !== "pair") return
    demand(change.peer !== person)
    if (change.proof !== undefined) demand((await verifyLinkUse(change.proof, person)) === change.via)
  },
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

export function currentDevices({ devices }: Person): z.infer<typeof Device>[] {
  return [...devices.values()].filter(({ removed }) => removed === undefined)
}

export function hasDevice(person: Person, device: DeviceId): boolean {
  const listed = person.devices.get(device)
  return listed !== undefined && listed.removed === undefined
}

/** Whatever a device signs names a head of its person's log, and counts only if that head lists the device. */
export function listedAt(log: PersonLog, head: Hash, device: DeviceId): boolean {
  const position = log.heads.lastIndexOf(head)
  const listed = log.state.devices.get(device)
  return listed !== undefined && position >= listed.added && position < (listed.removed ?? Number.POSITIVE_INFINITY)
}
