import {
  arePaired,
  badInput,
  DEFAULT_LINK_DAYS,
  formatLink,
  isRefused,
  type Link,
  linkSigner,
  livePairings,
  MAX_LINK_DAYS,
  MAX_LINK_USES,
  newLink,
  type PersonLog,
  proveLinkUse,
  Refused,
} from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { findPeer } from "./addresses.ts"
import { inviterOf, pairingBy } from "./join.ts"

export interface Invitation {
  link: string
  relay: string
  uses: number
  expiresAt: Date
}

export async function invite(
  { uplink, contacts }: Client,
  { uses = 1, days = DEFAULT_LINK_DAYS } = {},
): Promise<Invitation> {
  if (!Number.isInteger(uses) || uses < 1 || uses > MAX_LINK_USES) {
    throw badInput(`A link's uses must be a whole number from 1 to ${MAX_LINK_USES}.`)
  }
  if (!(days > 0 && days <= MAX_LINK_DAYS))
    throw badInput(`A link's days must be a number above 0, up to ${MAX_LINK_DAYS}.`)
  const { publicUrl } = await uplink.connect()
  const link = newLink(publicUrl, contacts.me.id)
  const appended = await contacts.append(() => ({ op: "link", key: linkSigner(link).publicKey, uses, days }))
  return { link: formatLink(link), relay: publicUrl, uses, expiresAt: new Date(appended?.linkExpiresAt ?? 0) }
}

/** For someone already on the relay. Gives the inviter. `consent` throws to back out. */
export async function pairByLink(
  client: Client,
  link: Link,
  consent: (inviter: PersonLog) => Promise<unknown>,
): Promise<PersonLog> {
  const { uplink, contacts, home, membership } = client
  const { me } = contacts
  const elsewhere = new Refused({ code: "already_joined", handle: me.state.handle, relay: membership.relay, home })
  if (!link.inviter) throw elsewhere
  if (link.inviter === me.id)
    throw badInput("That is your own link. Send it to the colleague whom you want to pair with.")

  await uplink.connect()
  const known = contacts.get(link.inviter)
  if (known && arePaired(contacts.me, known)) return known
  if (contacts.me.state.endedPairings.get(link.inviter)?.has(linkSigner(link).publicKey))
    throw new Refused({ code: "link_used" })

  const inviter = (await inviterOf(link, uplink).catch((error: unknown) => {
    throw isRefused(error, "link_unknown") && link.relay !== membership.relay ? elsewhere : error
  })) as PersonLog
  await consent(inviter)
  await uplink.connect()
  const proof = await proveLinkUse(link, me.id)
  await contacts.append(() => pairingBy(link, inviter.id, proof))
  await contacts.sync()
  return inviter
}

/** Mail already stored stays readable on both sides. Gives the handle. */
export async function unpair(
  { uplink, contacts, trust }: Client,
  who: string,
  consent: (handle: string) => Promise<unknown>,
): Promise<string> {
  await uplink.connect()
  const peer = findPeer(contacts, who)
  await consent(peer.state.handle)
  trust.set(peer.id, false)
  await uplink.connect()
  await contacts.append(() => {
    const via = livePairings(contacts.me, contacts.get(peer.id) ?? peer)
    return via.length > 0 ? { op: "unpair", peer: peer.id, via } : undefined
  })
  await contacts.sync()
  return peer.state.handle
}
