import * as z from "zod"
import { Compact, Hash, PersonId, PublicKey, RandomId } from "../base/ids.ts"
import { KIB, MAX_LINK_USES, MAX_ROOM_MEMBERS } from "../base/limits.ts"
import { Handle } from "../base/names.ts"
import { verifyLinkUse } from "../wire/link.ts"
import { Refused } from "../wire/refusal.ts"
import type { NeedsUpgrade } from "../wire/versions.ts"
import { decodeEntry, demand, extendLog, type Log, type LogRules, UnknownChange } from "./log.ts"
import { listedAt, type PersonLog } from "./person.ts"

/** Limits a member's invitations and links. Every other known entry uses or undoes one, so this bounds the log. */
export const MAX_OFFERS_PER_MEMBER = 1000
const MAX_ROOM_ENTRY_CHARS = 2 * KIB

const RoomAction = z.discriminatedUnion("op", [
  z.object({ op: z.literal("create"), name: Handle, team: z.boolean(), nonce: RandomId }),
  z.object({ op: z.literal("invite"), person: PersonId }),
  z.object({ op: z.literal("link"), key: PublicKey, uses: z.int().min(1).max(MAX_LINK_USES) }),
  z.object({ op: z.literal("revoke_link"), key: PublicKey }),
  z.object({ op: z.literal("accept"), link: z.object({ key: PublicKey, proof: Compact }).optional() }),
  z.object({ op: z.literal("decline") }),
  z.object({ op: z.literal("leave") }),
  z.object({ op: z.literal("remove"), person: PersonId }),
])
export type RoomAction = z.infer<typeof RoomAction> | UnknownChange

/** `head` is the head of the signer's own log, which must list the signing device. */
const RoomChange = z.object({ by: PersonId, head: Hash, action: RoomAction })
export type RoomChange = Omit<z.infer<typeof RoomChange>, "action"> & { action: RoomAction }

export interface Room {
  name: string
  /** A team's members are each other's peers, and only its admin invites. */
  team: boolean
  /** In order of joining. The first is the admin. */
  members: Set<PersonId>
  /** Each pending invitee, with their inviter. */
  invited: Map<PersonId, PersonId>
  links: Map<PublicKey, { by: PersonId; uses: number; joined: Set<PersonId>; revoked: boolean }>
  /** The positions at which each person joined and left, in turn. */
  stays: Map<PersonId, number[]>
  departures: number
  /** How many invitations and links each person has made. */
  offers: Map<PersonId, number>
}
export type RoomLog = Log<Room>

export function adminOf(room: Room): PersonId | undefined {
  return room.members.values().next().value
}

/** Why `by` may not do this now, in words for them. The log's rule and the command's error are this one function. */
export function objectionTo(room: Room, by: PersonId, action: RoomAction): string | undefined {
  const { members, invited, links, team } = room
  const isAdmin = adminOf(room) === by
  if (action.op === "create") return "The room already exists."
  if (action.op === "accept" || action.op === "decline") {
    if (members.has(by)) return "You are already a member."
    if (action.op === "decline" || !action.link) return invited.has(by) ? undefined : "You have no invitation to it."
    const link = links.get(action.link.key)
    if (!link || link.revoked || link.joined.has(by) || link.joined.size >= link.uses)
      return "That link no longer admits anyone to it."
    return invited.has(by) ? undefined : objectionToGrowth(room)
  }
  if (!members.has(by)) return "You are not a member."
  if (action.op === "invite" || action.op === "link") {
    if (team && !isAdmin) return "Only its admin invites to a team room."
    if (room.offers.get(by) === MAX_OFFERS_PER_MEMBER)
      return `You are at the limit of ${MAX_OFFERS_PER_MEMBER} invitations and links to one room.`
  }
  switch (action.op) {
    case "invite":
      if (members.has(action.person) || invited.get(action.person) === by)
        return "They are already a member or invited."
      // Another member's invitation is replaced, since it is void if those two are no longer peers.
      return invited.has(action.person) ? undefined : objectionToGrowth(room)
    case "link":
      return links.has(action.key) ? "That link already exists." : undefined
    case "revoke_link": {
      const link = links.get(action.key)
      if (!link || link.revoked) return "That link has already ended."
      return link.by === by || isAdmin ? undefined : "That link is not yours."
    }
    case "remove":
      if (!isAdmin) return "Only its admin removes a member."
      if (action.person === by) return "To go yourself, leave it."
      return members.has(action.person) || invited.has(action.person) ? undefined : "They are not in it."
    case "leave":
    case "unknown":
      return undefined
  }
}

export const roomRules: LogRules<RoomChange, Room> = {
  purpose: "room-entry",
  change: RoomChange,
  unknownChange: RoomChange.extend({ action: UnknownChange }),

  begin({ by, action }) {
    demand(action.op === "create")
    const { name, team } = action
    return {
      name,
      team,
      members: new Set([by]),
      invited: new Map(),
      links: new Map(),
      stays: new Map([[by, [0]]]),
      departures: 0,
      offers: new Map(),
    }
  },

  apply(room, { by, action }, _signer, position) {
    demand(!objectionTo(room, by, action))
    if (action.op === "invite" || action.op === "link") room.offers.set(by, (room.offers.get(by) ?? 0) + 1)
    if (action.op === "invite") room.invited.set(action.person, by)
    if (action.op === "link") room.links.set(action.key, { by, uses: action.uses, joined: new Set(), revoked: false })
    if (action.op === "accept") {
      room.invited.delete(by)
      room.members.add(by)
      room.stays.set(by, [...(room.stays.get(by) ?? []), position])
      if (action.link) room.links.get(action.link.key)?.joined.add(by)
    }
    if (action.op === "decline" || action.op === "leave") depart(room, by, position)
    if (action.op === "remove") depart(room, action.person, position)
    // A removed member may hold any link that was made before.
    for (const [key, link] of room.links) {
      link.revoked ||=
        action.op === "remove" || !room.members.has(link.by) || (action.op === "revoke_link" && action.key === key)
    }
  },

  async verifyProofs({ by, action }) {
    if (action.op === "accept" && action.link) demand((await verifyLinkUse(action.link.proof, by)) === action.link.key)
  },
}

/**
 * As `extendLog`, and each new entry must be signed by a device of the person whom it names. If that cannot be checked
 * because the signer's own log needs an upgrade, the room's log stops there too.
 */
export async function extendRoom(
  trusted: readonly string[],
  added: readonly string[],
  personOf: (id: PersonId) => PersonLog | undefined,
  upgradeFor: (id: PersonId) => NeedsUpgrade | undefined = () => undefined,
): Promise<RoomLog> {
  for (const [index, entry] of added.entries()) {
    demand(entry.length <= MAX_ROOM_ENTRY_CHARS)
    const { signer, change, stops } = decodeEntry(roomRules, entry)
    const person = personOf(change.by)
    if (!person || !listedAt(person, change.head, signer)) {
      const stopped = upgradeFor(change.by)
      demand(stopped)
      if (trusted.length + index === 0) throw new Refused({ code: "upgrade_needed", what: "That room", ...stopped })
      return { ...(await extendLog(roomRules, trusted, added.slice(0, index))), stopped }
    }
    if (stops) break
  }
  return extendLog(roomRules, trusted, added)
}

export function memberAt({ heads, state }: RoomLog, head: Hash, person: PersonId): boolean {
  const position = heads.lastIndexOf(head)
  return (state.stays.get(person) ?? []).filter((change) => change <= position).length % 2 === 1
}

function objectionToGrowth({ members, invited }: Room): string | undefined {
  return members.size + invited.size < MAX_ROOM_MEMBERS
    ? undefined
    : `It is at the limit of ${MAX_ROOM_MEMBERS} members.`
}

function depart(room: Room, person: PersonId, position: number): void {
  room.invited.delete(person)
  if (!room.members.delete(person)) return
  room.stays.get(person)?.push(position)
  room.departures += 1
  for (const [invitee, inviter] of room.invited) if (inviter === person) room.invited.delete(invitee)
}
