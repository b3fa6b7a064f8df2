import { hostname } from "node:os"
import {
  checkSize,
  entryHash,
  extendLog,
  type Hash,
  handleFrom,
  isRefused,
  type Link,
  linkSigner,
  MAX_LABEL_CHARS,
  type PersonChange,
  type PersonId,
  type PersonLog,
  personRules,
  proveLinkUse,
  Refused,
  replayLog,
  roomRules,
  type Signer,
  signEntry,
  slug,
  type Voucher,
} from "@crosstalk/protocol"
import { RelaySocket, type Requester } from "../connection/socket.ts"
import { LogFiles, storedLog } from "../store/contact-files.ts"
import { createKeys, type DeviceKeys, readKeys, saveMembership } from "../store/device.ts"
import { markFootprintsExplained } from "../store/published-checkouts.ts"
import { newMailKey } from "./mail-keys.ts"

/** What a link offers. An admin's link offers neither. */
export interface Offer {
  inviter?: PersonLog
  /** For the entries of the inviter's log. */
  vouchers: Voucher[]
  /** The handle that a replacement takes over, whatever name they give. */
  handle?: string
  room?: { id: Hash; name: string; team: boolean; tips: Hash[] }
}

/** Shown the offer, gives the name to join under. It throws to back out. */
export type Consent = (offer: Offer) => Promise<string>

interface Visitor extends Requester {
  challenge(purpose: "link-visit", signer: Signer): Promise<string>
}

/** Makes a new identity in `home`; `useLink` then joins the link's room. Safe to run again after any failure, even one that lost the relay's answer. */
export async function joinRelay(home: string, link: Link, consent: Consent): Promise<void> {
  const earlierKeys = readKeys(home)
  const adopt = async (socket: RelaySocket, person: PersonId): Promise<void> => {
    const { relay: relayId, epoch } = await socket.hello
    saveMembership(home, { relay: link.relay, relayId, epoch, person })
    markFootprintsExplained(home)
  }

  const visit = await withSocket(link.relay, async (socket) => {
    const login = earlierKeys && (await socket.login(earlierKeys.signing).catch(unlessUnknown))
    if (login) return adopt(socket, login.person)
    return inspectLink(link, socket)
  })
  if (!visit) return

  const name = (await consent(visit)).trim().replace(/\s+/g, " ")
  const keys = earlierKeys ?? createKeys(home)
  const first = await signEntry(
    personRules,
    [],
    await creationOf(name, visit.handle ?? handleFrom(name), keys),
    keys.signing,
  )
  const person = entryHash(first)
  const proof = await proveLinkUse(link, person)
  const entries = [first]
  if (link.inviter)
    entries.push(await signEntry(personRules, [person], pairingBy(link, link.inviter, proof), keys.signing))

  await withSocket(link.relay, async (socket) => {
    const { vouchers } = await socket.request("register", { entries, proof })
    const files = new LogFiles(home, "people")
    files.write(person, storedLog({ entries, vouchers }))
    if (visit.inviter)
      files.write(visit.inviter.id, storedLog({ entries: [...visit.inviter.entries], vouchers: visit.vouchers }))
    await adopt(socket, person)
  })
}

/** The link names the inviter's id, and their log names the room's, so the relay cannot put others in their place. */
export async function inspectLink(link: Link, relay: Visitor): Promise<Offer> {
  const signer = linkSigner(link)
  const answer = await relay.request("link.inspect", { proof: await relay.challenge("link-visit", signer) })
  const inviter = answer.inviter && (await extendLog(personRules, [], answer.inviter.entries))
  const entry = inviter?.state.links.get(signer.publicKey)
  if (inviter?.stopped) throw new Refused({ code: "upgrade_needed", what: "That link", ...inviter.stopped })
  const room = answer.room && replayLog(roomRules, [answer.room.first])
  if (inviter?.id !== link.inviter || (inviter && !entry) || room?.id !== entry?.room)
    throw new Refused({ code: "link_mismatch" })
  return {
    inviter,
    vouchers: answer.inviter?.vouchers ?? [],
    handle: inviter ? undefined : answer.handle,
    room: room && answer.room && { id: room.id, name: room.state.name, team: room.state.team, tips: answer.room.tips },
  }
}

export function pairingBy(link: Link, peer: PersonId, proof: string): PersonChange {
  return { op: "pair", peer, via: linkSigner(link).publicKey, proof }
}

async function creationOf(
  name: string,
  handle: string | undefined,
  { signing, box }: DeviceKeys,
): Promise<PersonChange> {
  if (!handle) throw new Refused({ code: "name_needed" })
  checkSize("the name", name.length, MAX_LABEL_CHARS, "characters")
  const device = { id: signing.publicKey, boxKey: box.publicKey, name: machineName() }
  return { op: "create", handle, name, device, mailKey: await newMailKey([device]) }
}

export function machineName(): string {
  return slug(hostname().split(".")[0] ?? "", 40) || "machine"
}

export async function withSocket<Value>(relay: string, work: (socket: RelaySocket) => Promise<Value>): Promise<Value> {
  const socket = await RelaySocket.dial(relay)
  try {
    await socket.hello
    return await work(socket)
  } finally {
    await socket.close()
  }
}

export function unlessUnknown(error: unknown): undefined {
  if (isRefused(error, "unknown_device")) return undefined
  throw error
}
