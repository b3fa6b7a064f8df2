import {
  arePaired,
  badInput,
  DEFAULT_LINK_DAYS,
  formatLink,
  hashOf,
  isRefused,
  type Link,
  linkSigner,
  MAX_LINK_DAYS,
  MAX_LINK_USES,
  newLink,
  objectionTo,
  type PublicKey,
  proveLinkUse,
  Refused,
  requireSafeToPaste,
} from "@crosstalk/protocol"
import type { ServedPackage } from "../base/installer.ts"
import { inspectLink, type Offer, pairingBy } from "../identity/join.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { findJoinedRoom, roomAddress } from "../identity/room-names.ts"
import { changeRoom, signInto } from "../rooms/rooms.ts"

export interface Invitation {
  id: string
  link: string
  relay: string
  room?: string
  uses: number
  expiresAt: Date
  served: ServedPackage
}

export interface LinkView {
  id: string
  room?: string
  status: "open" | "used" | "expired" | "revoked"
  usesLeft: number
  joined: string[]
  expiresAt: Date
}

export async function invite(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  options: { uses?: number; days?: number; room?: string } = {},
): Promise<Invitation> {
  const { connection, contacts } = parts
  const { uses = 1, days = DEFAULT_LINK_DAYS } = options
  if (!Number.isInteger(uses) || uses < 1 || uses > MAX_LINK_USES)
    throw badInput(`A link's uses must be a whole number from 1 to ${MAX_LINK_USES}.`)
  if (!(days > 0 && days <= MAX_LINK_DAYS))
    throw badInput(`A link's days must be a number above 0, up to ${MAX_LINK_DAYS}.`)
  const { publicUrl, release, installer } = await connection.connect()
  requireSafeToPaste(publicUrl)
  const link = newLink(publicUrl, contacts.me.id)
  const key = linkSigner(link).publicKey
  const room =
    options.room === undefined
      ? undefined
      : await changeRoom(parts, findJoinedRoom(contacts, options.room).id, { op: "link", key, uses })
  const appended = await contacts.append(() => ({ op: "link", key, uses, days, room: room?.id }))
  return {
    id: linkId(key),
    link: formatLink(link),
    relay: publicUrl,
    room: room?.address,
    uses,
    expiresAt: new Date(appended?.linkExpiresAt ?? 0),
    served: { release, installer },
  }
}

export async function listLinks(parts: Pick<IdentityParts, "connection" | "contacts">): Promise<LinkView[]> {
  const { connection, contacts } = parts
  const stored = new Map((await connection.request("links", {})).links.map((link) => [link.key, link]))
  return [...contacts.me.state.links].flatMap(([key, { room }]) => {
    const link = stored.get(key)
    if (!link) return []
    const { usesLeft, usedBy, revoked, expiresAt } = link
    return {
      id: linkId(key),
      room: room && roomAddress(contacts, room),
      status: revoked
        ? "revoked"
        : usesLeft < 1
          ? "used"
          : expiresAt <= parts.contacts.relayTime().getTime()
            ? "expired"
            : "open",
      usesLeft,
      joined: usedBy.map((person) => contacts.handleOf(person)),
      expiresAt: new Date(expiresAt),
    }
  })
}

/** Those who have already joined by it stay. */
export async function revokeLink(
  parts: Pick<IdentityParts, "connection" | "contacts">,
  typedId: string,
): Promise<string> {
  const { contacts } = parts
  const id = typedId.trim().toLowerCase().replace(/^id=/, "")
  const [key, link] = [...contacts.me.state.links].find(([candidate]) => linkId(candidate) === id) ?? []
  if (!key || !link) throw badInput("You have no link with that id. `crosstalk invite list` shows them.")
  // Sync first, to sign the pairing of anyone who has just used the link. Otherwise revoking would undo that pairing.
  await contacts.sync()
  await contacts.append(() => (contacts.me.state.links.get(key)?.revoked ? undefined : { op: "revoke_link", key }))
  const room = link.room && contacts.rooms.get(link.room)
  const action = { op: "revoke_link", key } as const
  if (room && !objectionTo(room.state, contacts.me.id, action)) await changeRoom(parts, room.id, action)
  return id
}

/** For someone already on the relay: does whatever the link offers that is not yet done. `consent` throws to back out. */
export async function useLink(
  parts: Pick<IdentityParts, "home" | "membership" | "connection" | "contacts">,
  link: Link,
  consent: (offer: Offer) => Promise<unknown>,
): Promise<{ room?: string }> {
  const { connection, contacts, home, membership } = parts
  await contacts.sync()
  const { id: me, state } = contacts.me
  const elsewhere = new Refused({ code: "already_joined", handle: state.handle, relay: membership.relay, home })
  if (!link.inviter) throw elsewhere
  if (link.inviter === me) throw badInput("That is your own link. Send it to the colleague whom you want to pair with.")

  const key = linkSigner(link).publicKey
  const known = contacts.get(link.inviter)
  const paired = known !== undefined && arePaired(contacts.me, known)
  const roomId = known?.state.links.get(key)?.room
  const inRoom = roomId !== undefined && contacts.joinedRooms().some(({ id }) => id === roomId)
  if (paired && (!roomId || inRoom)) return { room: roomId && roomAddress(contacts, roomId) }
  const usedBefore =
    (!paired && state.endedPairings.get(link.inviter)?.has(key)) ||
    (roomId && !inRoom && contacts.rooms.get(roomId)?.state.links.get(key)?.joined.has(me))

  const offer = await inspectLink(link, connection).catch((error: unknown) => {
    throw isRefused(error, "link_unknown") && link.relay !== membership.relay ? elsewhere : error
  })
  if (usedBefore) throw new Refused({ code: "link_used" })
  if (!paired && offer.inviter?.state.endedPairings.get(me)?.has(key)) throw new Refused({ code: "link_revoked" })
  await consent(offer)
  const proof = await proveLinkUse(link, me)
  if (!paired) await contacts.append(() => pairingBy(link, link.inviter as string, proof))
  if (offer.room && !inRoom) {
    await contacts.untilCurrent(async () => {
      const { room } = await inspectLink(link, connection)
      await signInto(parts, room?.id, room?.tips ?? [], { op: "accept", link: { key, proof } })
    })
  }
  await contacts.sync()
  return { room: offer.room && roomAddress(contacts, offer.room.id) }
}

function linkId(key: PublicKey): string {
  return hashOf(key).slice(0, 8)
}
