import {
  activeBots,
  demand,
  extendRoom,
  type Hash,
  hasDevice,
  MAX_PERSON_LOG_ENTRIES,
  MAX_ROOMS_PER_PERSON,
  type Params,
  type PersonId,
  Refused,
  type RoomLog,
  readEntry,
  replayLog,
  roomRules,
} from "@crosstalk/protocol"
import { and, count, eq, isNotNull, isNull, ne, notInArray, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { itemsOf, releaseItems } from "../database/items.ts"
import { links, people, roomMembers, rooms } from "../database/schema.ts"
import { admitBot, freeBotNames } from "./bots.ts"
import { peersOf } from "./contacts.ts"
import { spendLink } from "./links.ts"
import type { Identity } from "./login.ts"
import { type Appended, entriesOf, isBarred, personOf, requireAtTips, storeEntries, underIdentityLock } from "./logs.ts"

/** With no `room`, the entry creates one. As with a person's log, the first entry to name a head wins. */
export function appendToRoom(
  orm: Orm,
  who: Identity,
  { room, entry, bot }: Params<"room.append">,
  now: Date,
): Promise<Appended> {
  const { parents, signer: device, change } = readEntry(roomRules, entry)
  const { by, action } = change
  return underIdentityLock(orm, async (tx) => {
    const trusted = room ? await entriesOf(tx, room) : []
    // The room's rules bound the entries that this release knows, and no others.
    if (action.op === "unknown" && trusted.length >= MAX_PERSON_LOG_ENTRIES)
      throw new Refused({ code: "relay_too_old" })
    await requireAtTips(tx, room, parents)
    const signer = await personOf(tx, who.person)
    if (!signer?.tips.includes(change.head)) throw new Refused({ code: "stale_head" })
    // The tip of one branch can still list a device that another branch has removed.
    demand(hasDevice(signer.state, device))
    const log = await extendRoom(trusted, [entry], (id) => (id === who.person ? signer : undefined))

    if (action.op === "invite" && !(await mayInvite(tx, log, by, action.person)))
      throw new Refused({ code: "not_peer" })
    if (action.op === "accept" && action.link) demand((await spendLink(tx, action.link.key, by, now)).room === log.id)
    const entering =
      action.op === "invite"
        ? action.person
        : action.op === "create" || (action.op === "accept" && action.link)
          ? by
          : undefined
    if (entering) await requireUnderRoomLimit(tx, entering, log.id)
    if (await isBarred(tx, by)) throw new Refused({ code: "person_removed" })
    if (action.op === "add_bot") await admitBot(tx, action.bot, bot, { room: log.id, maker: by }, now)
    await storeEntries(tx, log, trusted.length)
    return { audience: await storeRoster(tx, log) }
  })
}

/** A peer; or a fellow member of the room that this one continues, if that has no admin left. */
async function mayInvite(tx: Orm, { state: { continues } }: RoomLog, by: PersonId, person: PersonId): Promise<boolean> {
  if ((await peersOf(tx, by)).includes(person)) return true
  const entries = continues ? await entriesOf(tx, continues) : []
  if (entries.length === 0) return false
  const { members, admins } = replayLog(roomRules, entries).state
  const present = await tx.$count(people, and(anyOf(people.id, [...admins]), eq(people.barred, false)))
  return present === 0 && members.has(by) && members.has(person)
}

/** Returns everyone who is in the room, or was until this entry. */
export async function storeRoster(tx: Orm, { id, entries, state }: RoomLog): Promise<string[]> {
  const logLength = entries.length
  await tx
    .insert(rooms)
    .values({ id, team: state.team, logLength })
    .onConflictDoUpdate({ target: rooms.id, set: { logLength } })

  const present = [...state.members, ...state.invited.keys(), ...activeBots(state)]
  const gone = await tx
    .update(roomMembers)
    .set({ accepted: false, endedAtLength: logLength })
    .where(and(eq(roomMembers.room, id), isNull(roomMembers.endedAtLength), notInArray(roomMembers.person, present)))
    .returning({ person: roomMembers.person })
  if (present.length > 0) {
    await tx
      .insert(roomMembers)
      .values(
        present.map((person) => ({
          room: id,
          person,
          accepted: sql`${state.members.has(person)} and not (select barred from people where id = ${person})`,
          firstAtLength: logLength,
        })),
      )
      .onConflictDoUpdate({
        target: [roomMembers.room, roomMembers.person],
        set: { accepted: sql`excluded.accepted`, endedAtLength: null, shownLength: null, seenLengths: null },
        setWhere: sql`${roomMembers.accepted} <> excluded.accepted or ${roomMembers.endedAtLength} is not null`,
      })
  }
  const revoked = [...state.links].filter(([, link]) => link.revoked).map(([key]) => key)
  await tx
    .update(links)
    .set({ revoked: true })
    .where(and(anyOf(links.key, revoked), eq(links.room, id)))
  const leavers = gone.map(({ person }) => person)
  if (leavers.length > 0) {
    await freezeViews(tx, id)
    await freeBotNames(tx, leavers)
    await releaseItems(tx, itemsOf(leavers))
  }
  return [...present, ...leavers]
}

/**
 * From now on, those who have gone from a room and those still in it see each other's logs only as they stand. With no
 * `room`, it does so for the departures that 0.1.0 stored.
 */
export async function freezeViews(orm: Orm, room?: Hash): Promise<void> {
  const gone = and(isNotNull(roomMembers.endedAtLength), room ? eq(roomMembers.room, room) : undefined)
  await orm
    .update(roomMembers)
    .set({ shownLength: sql`(select log_length from people where id = ${roomMembers.person})` })
    .where(and(gone, isNull(roomMembers.shownLength)))
  const seenLengths = sql`(
    select json_object_agg(other.person, coalesce(other.shown_length, people.log_length))
    from room_members other join people on people.id = other.person
    where other.room = room_members.room and other.first_at_length <= room_members.ended_at_length)`
  await orm
    .update(roomMembers)
    .set({ seenLengths })
    .where(and(gone, isNull(roomMembers.seenLengths)))
}

/** Rooms that a person has left count a tenth as much: their clients keep those logs, but they no longer grow. */
async function requireUnderRoomLimit(tx: Orm, person: string, room: string): Promise<void> {
  const [held] = await tx
    .select({ ever: count(), left: count(roomMembers.endedAtLength) })
    .from(roomMembers)
    .where(and(eq(roomMembers.person, person), ne(roomMembers.room, room)))
  if (held && held.ever - 0.9 * held.left >= MAX_ROOMS_PER_PERSON)
    throw new Refused({ code: "too_many", what: "rooms", limit: MAX_ROOMS_PER_PERSON })
}
