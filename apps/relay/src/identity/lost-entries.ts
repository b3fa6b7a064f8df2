/** After a restore or a rollback, clients hold log entries that the relay has lost. Anyone may hand them back. */

import {
  arePaired,
  demand,
  entriesNotIn,
  entryHash,
  extendLog,
  extendRoom,
  hasDevice,
  objectionTo,
  type Params,
  type PersonId,
  type PersonLog,
  type PublicKey,
  personRules,
  type RoomLog,
  readEntry,
  replayLog,
  roomRules,
} from "@crosstalk/protocol"
import { and, eq, isNotNull, sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { links, people, roomMembers } from "../database/schema.ts"
import { audienceOf } from "./contacts.ts"
import {
  type Appended,
  entriesOf,
  personOf,
  requireSpaceFor,
  storeEntries,
  storePerson,
  underIdentityLock,
  updatePairing,
} from "./logs.ts"
import { freezeViews, storeRoster } from "./rooms.ts"

/** Each entry on a fork is checked against its own branch, so a fork that nobody vouches for may not grow freely. */
const MAX_UNVOUCHED_FORK_ENTRIES = 200

/** `vouched`: the relay has stored each of these entries before, so its own checks on them have already passed. */
export function takeBackLog(
  orm: Orm,
  { id, room }: Pick<Params<"log.handBack">, "id" | "room">,
  entries: string[],
  vouched: boolean,
  now: Date,
): Promise<Appended> {
  return underIdentityLock(orm, async (tx) => {
    const trusted = await entriesOf(tx, id)
    const lost = entriesNotIn(trusted, entries)
    if (lost.length === 0) return { audience: [] }
    demand(entryHash(trusted[0] ?? lost[0] ?? "") === id)
    return (room ? takeBackRoom : takeBackPerson)(tx, trusted, lost, vouched, now)
  })
}

async function takeBackPerson(
  tx: Orm,
  trusted: string[],
  lost: string[],
  vouched: boolean,
  now: Date,
): Promise<Appended> {
  const log = await extendLog(personRules, trusted, lost)
  const before = vouched ? undefined : await personOf(tx, log.id)
  for (const [index, entry] of lost.entries()) {
    const { signer, change } = readEntry(personRules, entry)
    if (!vouched) {
      requireSpaceFor(entry, trusted.length + index)
      // A removed device can sign at an old head whenever it likes, and a removal that it signed there would stand.
      demand(!before?.state.devices.has(signer) || hasDevice(before.state, signer))
    }
    if (change.op === "pair" && change.proof) await countLinkUse(tx, change.via, log.id, vouched, now)
  }
  if (!vouched) requireShortFork(log)
  const others = await partnersOf(tx, log)
  if (trusted.length === 0) {
    // The relay stays invitation-only.
    demand(vouched || others.some((other) => arePaired(log, other) || other.state.endedPairings.has(log.id)))
    await readmit(tx, log, now)
  }
  const audience = await audienceOf(tx, log.id)
  await storePerson(tx, log, trusted.length, now, vouched)
  for (const other of others) await updatePairing(tx, log, other.id)
  const removed = [...log.state.devices.keys()].filter((device) => !hasDevice(log.state, device))
  return { audience: [...audience, ...others.map(({ id }) => id)], removed: { person: log.id, devices: removed } }
}

/** Those whom the relay knows of the people that this log names, or that used its links. */
async function partnersOf(tx: Orm, { state }: PersonLog): Promise<PersonLog[]> {
  const used = await tx
    .select({ by: links.usedBy })
    .from(links)
    .where(anyOf(links.key, [...state.links.keys()]))
  const ids = new Set([...state.pairings.keys(), ...state.endedPairings.keys(), ...used.flatMap(({ by }) => by)])
  return (await Promise.all([...ids].map((id) => personOf(tx, id)))).filter((other) => other !== undefined)
}

/**
 * Their handle may be held by someone whom they replaced, or who joined meanwhile. They come back all the same, or no
 * room that they were in could. A row may be there already, if their removal was handed back first.
 */
async function readmit(tx: Orm, { id, state: { handle } }: PersonLog, now: Date): Promise<void> {
  const holdsHandle = sql`not exists (select from people where handle = ${handle} and holds_handle)`
  await tx
    .insert(people)
    .values({ id, handle, holdsHandle, mailKey: "", logLength: 0, admin: false, link: "", joinedAt: now })
    .onConflictDoUpdate({ target: people.id, set: { handle, holdsHandle } })
}

/** One entry at a time, so that those who came and went in between are on record too. */
async function takeBackRoom(
  tx: Orm,
  trusted: string[],
  lost: string[],
  vouched: boolean,
  now: Date,
): Promise<Appended> {
  const audience = new Set<string>()
  for (const [index, entry] of lost.entries()) {
    const { signer: device, change } = readEntry(roomRules, entry)
    const { by, action } = change
    const signer = await personOf(tx, by)
    const before = [...trusted, ...lost.slice(0, index)]
    const log = await extendRoom(before, [entry], () => signer)
    if (!vouched) {
      // A removed device, or someone who has gone from the room, can sign at an old head whenever they like.
      demand(signer && hasDevice(signer.state, device))
      const takesAway = before.length > 0 && action.op !== "invite" && action.op !== "link" && action.op !== "accept"
      demand(!takesAway || !objectionTo(replayLog(roomRules, before).state, by, action))
      requireShortFork(log)
    }
    if (action.op === "accept" && action.link) await countLinkUse(tx, action.link.key, by, vouched, now)
    if (action.op === "invite") demand(await personOf(tx, action.person))
    if (action.op === "add_bot") demand((await personOf(tx, action.bot))?.state.bot?.room === log.id)
    await storeEntries(tx, log, trusted.length + index)
    for (const person of await storeRoster(tx, log)) audience.add(person)
    await showSigner(tx, log, by)
  }
  return { audience: [...audience] }
}

/** The members need the signer's log to check the entry, even if another branch has put the signer out of the room. */
async function showSigner(tx: Orm, { id: room, entries: { length } }: RoomLog, person: PersonId): Promise<void> {
  await tx
    .insert(roomMembers)
    .values({ room, person, accepted: false, firstAtLength: length, endedAtLength: length })
    .onConflictDoNothing()
  await tx
    .update(roomMembers)
    .set({ shownLength: null })
    .where(and(eq(roomMembers.room, room), eq(roomMembers.person, person), isNotNull(roomMembers.endedAtLength)))
  await freezeViews(tx, room)
}

function requireShortFork({ ancestry }: PersonLog | RoomLog): void {
  const forked = ancestry.entries().filter((entry) => ancestry.concurrentWith(entry).length > 0)
  demand(forked.length <= MAX_UNVOUCHED_FORK_ENTRIES)
}

/**
 * Logs hold no times, so only the relay knows that a link expired. A link that a restore revoked may have been used
 * before it. A link that the relay has lost gets a row that admits nobody, to record who used it.
 */
async function countLinkUse(tx: Orm, key: PublicKey, person: PersonId, vouched: boolean, now: Date): Promise<void> {
  const [link] = await tx.select().from(links).where(eq(links.key, key))
  if (link?.usedBy.includes(person)) return
  // The row of a lost link has no maker, and only its log limits its uses.
  const isLost = !link || (!link.inviter && !link.madeBy && !link.makesAdmin)
  demand(vouched || isLost || (link.usesLeft > 0 && (link.revoked || link.expiresAt > now)))
  const use = { usesLeft: Math.max(0, (link?.usesLeft ?? 0) - 1), usedBy: [...(link?.usedBy ?? []), person] }
  await tx
    .insert(links)
    .values({ key, ...use, revoked: true, expiresAt: now })
    .onConflictDoUpdate({ target: links.key, set: use })
}
