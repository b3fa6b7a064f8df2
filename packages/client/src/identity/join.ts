import { hostname } from "node:os"
import {
  checkSize,
  entryHash,
  extendLog,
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
  type Signer,
  signEntry,
} from "@crosstalk/protocol"
import { RelaySocket, type Requester } from "../connection/socket.ts"
import { ContactFiles } from "../home/contact-files.ts"
import { createKeys, type DeviceKeys, readKeys, saveMembership } from "../home/device.ts"
import { newMailKey } from "./mail-keys.ts"

/** Shown who invites, gives the name to join under. It throws to back out. */
export type Consent = (inviter: PersonLog | undefined) => Promise<string>

interface Visitor extends Requester {
  challenge(purpose: "link-visit", signer: Signer): Promise<string>
}

/** Makes a new identity in `home`. Safe to run again after any failure, even one that lost the relay's answer. */
export async function joinRelay(home: string, link: Link, consent: Consent): Promise<void> {
  const earlierKeys = readKeys(home)
  const adopt = async (socket: RelaySocket, person: PersonId): Promise<void> => {
    const { relay: relayId, epoch } = await socket.hello
    saveMembership(home, { relay: link.relay, relayId, epoch, person })
  }

  const visit = await withSocket(link.relay, async (socket) => {
    const person = earlierKeys && (await socket.login(earlierKeys.signing).catch(unlessUnknown))
    if (person) return adopt(socket, person)
    return { inviter: await inviterOf(link, socket) }
  })
  if (!visit) return

  const name = (await consent(visit.inviter)).trim().replace(/\s+/g, " ")
  const keys = earlierKeys ?? createKeys(home)
  const first = await signEntry(personRules, null, await creationOf(name, keys), keys.signing)
  const person = entryHash(first)
  const proof = await proveLinkUse(link, person)
  const entries = [first]
  if (link.inviter)
    entries.push(await signEntry(personRules, person, pairingBy(link, link.inviter, proof), keys.signing))

  await withSocket(link.relay, async (socket) => {
    await socket.request("register", { entries, proof })
    const files = new ContactFiles(home)
    files.write(person, { entries })
    if (visit.inviter) files.write(visit.inviter.id, { entries: visit.inviter.entries })
    await adopt(socket, person)
  })
}

/** The link names the inviter's id, so the relay cannot put anyone else in their place. */
export async function inviterOf(link: Link, relay: Visitor): Promise<PersonLog | undefined> {
  const signer = linkSigner(link)
  const { inviter } = await relay.request("link.inspect", { proof: await relay.challenge("link-visit", signer) })
  const log = inviter && (await extendLog(personRules, [], inviter))
  if (log?.id !== link.inviter || (log && !log.state.links.has(signer.publicKey)))
    throw new Refused({ code: "link_mismatch" })
  return log
}

export function pairingBy(link: Link, peer: PersonId, proof: string): PersonChange {
  return { op: "pair", peer, via: linkSigner(link).publicKey, proof }
}

async function creationOf(name: string, { signing, box }: DeviceKeys): Promise<PersonChange> {
  const handle = handleFrom(name)
  if (!handle) throw new Refused({ code: "name_needed" })
  checkSize("the name", name.length, MAX_LABEL_CHARS, "characters")
  const device = { id: signing.publicKey, boxKey: box.publicKey, name: hostname().split(".")[0] || "machine" }
  return { op: "create", handle, name, device, mailKey: await newMailKey([device]) }
}

async function withSocket<Value>(relay: string, work: (socket: RelaySocket) => Promise<Value>): Promise<Value> {
  const socket = await RelaySocket.dial(relay)
  try {
    await socket.hello
    return await work(socket)
  } finally {
    await socket.close()
  }
}

function unlessUnknown(error: unknown): undefined {
  if (isRefused(error, "unknown_device")) return undefined
  throw error
}
