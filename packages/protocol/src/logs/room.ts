import * as z from "zod"
import { Compact, Hash, PersonId, PublicKey, RandomId } from "../base/ids.ts"
import { KIB, MAX_LINK_USES, MAX_ROOM_MEMBERS } from "../base/limits.ts"
import { Handle } from "../base/names.ts"
import { verifyLinkUse } from "../wire/link.ts"
import { Refused } from "../wire/refusal.ts"
import type { NeedsUpgrade } from "../wire/versions.ts"
import type { Ancestry } from "./ancestry.ts"
import { decodeEntry, demand, type Entry, extendLog, type Log, type LogRules, UnknownChange } from "./log.ts"
import { listedAt, type PersonLog } from "./person.ts"

/** Limits a member's invitations, links and bots. Every other known entry uses or undoes one, so this bounds the log. */
export const MAX_OFFERS_PER_MEMBER = 1000
const MAX_ROOM_BOTS = 20
const MAX_ROOM_ENTRY_CHARS = 2 * KIB
/** What naming one more parent adds to an entry. */
const MERGE_CHARS = 100

const RoomAction = z.discriminatedUnion("op", [
  z.object({ op: z.literal("create"), name: Handle, team: z.boolean(), nonce: RandomId, continues: Hash.optional() }),
  z.object({ op: z.literal("promote"), person: PersonId }),
  z.object({ op: z.literal("invite"), person: PersonId }),
  z.object({ op: z.literal("link"), key: PublicKey, uses: z.int().min(1).max(MAX_LINK_USES) }),
  z.object({ op: z.literal("revoke_link"), key: PublicKey }),
  z.object({ op: z.literal("accept"), link: z.object({ key: PublicKey, proof: Compact }).optional() }),
  z.object({ op: z.literal("decline") }),
  z.object({ op: z.literal("leave") }),
  z.object({ op: z.literal("remove"), person: PersonId }),
  z.object({ op: z.literal("add_bot"), bot: PersonId }),
  z.object({ op: z.literal("remove_bot"), bot: PersonId }),
])
export type RoomAction = z.infer<typeof RoomAction> | UnknownChange

/** `head` is the head of the signer's own log, which must list the signing device. */
const RoomChange = z.object({ by: PersonId, head: Hash, action: RoomAction })
export type RoomChange = Omit<z.infer<typeof RoomChange>, "action"> & { action: RoomAction }

interface RoomLink {
  entry: Hash
  by: PersonId
  uses: number
  joined: Set<PersonId>
  revoked: boolean
}

export interface Room {
  name: string
  /** A team's members are each other's peers, and only its admins invite. */
  team: boolean
  /** The room that its maker means it to replace. That gives it no rights there. */
  continues?: Hash
  /** In order of joining. */
  members: Set<PersonId>
  /** When the last of them leaves, the member of longest standing follows. */
  admins: Set<PersonId>
  /** Each pending invitee, with their inviter. */
  invited: Map<PersonId, PersonId>
  links: Map<PublicKey, RoomLink>
  /** The entries at which each person joined or left. */
  stays: Map<PersonId, { entry: Hash; joined: boolean }[]>
  departures: number
  /** Every bot that the room has had. None is a member. Its maker knows its token, so it ends when they go. */
  bots: Map<PersonId, { maker: PersonId; ended: boolean }>
  /** How many invitations, links and bots each person has made. */
  offers: Map<PersonId, number>
}
export type RoomLog = Log<Room>

/** Why `by` may not do this now, in words for them. The log's rule and the command's error are this one function. */
export function objectionTo(room: Room, by: PersonId, action: RoomAction): string | undefined {
  const { members, invited, links, team } = room
  const isAdmin = room.admins.has(by)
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
  if ((action.op === "add_bot" || action.op === "remove_bot") && !isAdmin)
    return "Only its admins make and remove bots."
  if (isOffer(action)) {
    if (team && !isAdmin) return "Only its admin invites to a team room."
    if ((room.offers.get(by) ?? 0) >= MAX_OFFERS_PER_MEMBER)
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
    case "promote":
      if (!isAdmin) return "Only its admin makes another."
      if (room.admins.has(action.person)) return "They are already an admin."
      return members.has(action.person) ? undefined : "They are not a member."
    case "add_bot":
      if (room.bots.has(action.bot)) return "That bot already exists."
      return activeBots(room).length < MAX_ROOM_BOTS ? undefined : `It is at the limit of ${MAX_ROOM_BOTS} bots.`
    case "remove_bot":
      return room.bots.get(action.bot)?.ended === false ? undefined : "It has no such bot."
    case "leave":
    case "unknown":
      return undefined
  }
}

export const roomRules: LogRules<RoomChange, Room> = {
  purpose: "room-entry",
  change: RoomChange,
  unknownChange: RoomChange.extend({ action: UnknownChange }),

  begin({ hash, change: { by, action } }) {
    demand(action.op === "create")
    const { name, team, continues } = action
    return {
      name,
      team,
      continues,
      members: new Set([by]),
      admins: new Set([by]),
      invited: new Map(),
      links: new Map(),
      stays: new Map([[by, [{ entry: hash, joined: true }]]]),
      departures: 0,
      bots: new Map(),
      offers: new Map(),
    }
  },

  allows: (room, { change: { by, action } }) => !objectionTo(room, by, action),

  /** What takes something away always stands. What grants something must also hold against every other branch. */
  apply(room, entry, ancestry) {
    const { hash, change } = entry
    const { by, action } = change
    const grants = ["invite", "link", "accept", "promote", "add_bot"].includes(action.op)
    if (action.op === "accept") room.stays.set(by, [...(room.stays.get(by) ?? []), { entry: hash, joined: true }])
    if (grants && (objectionTo(room, by, action) || isOverruled(room, entry, ancestry))) {
      // They were a member on their own branch, and may have been given keys there.
      if (action.op === "accept" && !room.members.has(by)) room.departures += 1
      return
    }
    if (isOffer(action)) room.offers.set(by, (room.offers.get(by) ?? 0) + 1)
    if (action.op === "promote") room.admins.add(action.person)
    if (action.op === "invite") room.invited.set(action.person, by)
    if (action.op === "link")
      room.links.set(action.key, { entry: hash, by, uses: action.uses, joined: new Set(), revoked: false })
    if (action.op === "accept") {
      room.invited.delete(by)
      room.members.add(by)
      if (action.link) room.links.get(action.link.key)?.joined.add(by)
    }
    if (action.op === "add_bot") room.bots.set(action.bot, { maker: by, ended: false })
    const leaver = leaverIn(change)
    for (const [id, bot] of room.bots)
      bot.ended ||= bot.maker === leaver || (action.op === "remove_bot" && action.bot === id)
    if (leaver) depart(room, leaver, hash, action.op === "leave")
    for (const [key, link] of room.links) link.revoked ||= endsLink(entry, key, link, ancestry)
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
    const { signer, parents, change, stops } = decodeEntry(roomRules, entry)
    demand(entry.length <= MAX_ROOM_ENTRY_CHARS + MERGE_CHARS * parents.slice(1).length)
    const person = personOf(change.by)
    demand(!person?.state.bot)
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

/** Whether `person` was a member, as far as someone knew who had the log up to `tips`. */
export function memberAt({ ancestry, state }: RoomLog, tips: readonly Hash[], person: PersonId): boolean {
  const known = state.stays.get(person)?.filter(({ entry }) => tips.some((tip) => ancestry.follows(tip, entry))) ?? []
  return known.some(
    (join) => join.joined && known.every(({ entry, joined }) => joined || ancestry.follows(join.entry, entry)),
  )
}

export function activeBots({ bots }: Room): PersonId[] {
  return [...bots].flatMap(([id, { ended }]) => (ended ? [] : id))
}

function isOffer({ op }: RoomAction): boolean {
  return op === "invite" || op === "link" || op === "add_bot"
}

function leaverIn({ by, action }: RoomChange): PersonId | undefined {
  if (action.op === "remove") return action.person
  return action.op === "leave" || action.op === "decline" ? by : undefined
}

/** A removed member may hold any link that was made before. */
function endsLink(
  { hash, change }: Entry<RoomChange>,
  key: PublicKey,
  link: RoomLink,
  ancestry: Ancestry<Entry<RoomChange>>,
): boolean {
  const { action } = change
  if (leaverIn(change) === link.by || (action.op === "revoke_link" && action.key === key)) return true
  return action.op === "remove" && ancestry.follows(hash, link.entry)
}

/**
 * Whether another branch took away what this invitation, link, accept or promotion rests on. Otherwise someone who has
 * gone could sign at an old head, and with a hostile relay's help let a second identity in.
 */
function isOverruled(room: Room, entry: Entry<RoomChange>, ancestry: Ancestry<Entry<RoomChange>>): boolean {
  const { by, action } = entry.change
  const concurrent = ancestry.concurrentWith(entry)
  const gone = (person: PersonId | undefined): boolean =>
    person !== undefined && concurrent.some(({ change }) => leaverIn(change) === person)
  if (gone(by)) return true
  if (action.op === "invite" || action.op === "promote") return gone(action.person)
  if (action.op !== "accept") return false
  if (!action.link) return gone(room.invited.get(by))

  const { key } = action.link
  const link = room.links.get(key) as RoomLink
  const rivals = concurrent.flatMap(({ change }) =>
    change.action.op === "accept" && change.action.link?.key === key ? change.by : [],
  )
  // If the branches together pass the link's uses, nobody can tell who came first.
  const overused = new Set([...link.joined, ...rivals, by]).size > link.uses
  return overused || concurrent.some((other) => endsLink(other, key, link, ancestry))
}

function objectionToGrowth({ members, invited }: Room): string | undefined {
  return members.size + invited.size < MAX_ROOM_MEMBERS
    ? undefined
    : `It is at the limit of ${MAX_ROOM_MEMBERS} members.`
}

function depart(room: Room, person: PersonId, entry: Hash, byChoice: boolean): void {
  room.invited.delete(person)
  const stays = room.stays.get(person)
  if (stays?.at(-1)?.joined) stays.push({ entry, joined: false })
  if (!room.members.delete(person)) return
  room.departures += 1
  const wasLastAdmin = room.admins.delete(person) && room.admins.size === 0
  const [longestStanding] = room.members
  // A relay can have two admins remove each other, by calling each one barred. That must not choose their successor.
  if (wasLastAdmin && byChoice && longestStanding) room.admins.add(longestStanding)
  for (const [invitee, inviter] of room.invited) if (inviter === person) room.invited.delete(invitee)
}
