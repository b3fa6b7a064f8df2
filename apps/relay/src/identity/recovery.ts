import {
  arePaired,
  DAY_MS,
  demand,
  entryHash,
  extendLog,
  extendRoom,
  hasDevice,
  type Params,
  type PersonChange,
  type PersonId,
  type PublicKey,
  personRules,
  Refused,
  readEntry,
  roomRules,
} from "@crosstalk/protocol"
import { and, eq, gt, isNotNull } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { links, people, relay } from "../database/schema.ts"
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
import { storeRoster } from "./rooms.ts"

/**
 * How long after a restore recovered link uses and room entries are accepted. Only the relay could have checked them,
 * and it lost the record.
 */
const TRUSTING_MS = 30 * DAY_MS

export async function recentlyRestored(orm: Orm, now: Date): Promise<boolean> {
  const since = new Date(now.getTime() - TRUSTING_MS)
  return (await orm.select().from(relay).where(gt(relay.restoredAt, since))).length > 0
}

/**
 * After a restore, clients hold entries that the relay has lost. Anyone may hand them back,
 * since each is signed. What the relay already has is skipped, and a fork is refused.
 */
export function recoverLog(orm: Orm, { id, room, from, entries }: Params<"log.recover">, now: Date): Promise<Appended> {
  return underIdentityLock(orm, async (tx) => {
    demand((await tx.select().from(relay).where(isNotNull(relay.restoredAt))).length > 0)
    const trusted = await entriesOf(tx, id)
    if (from > trusted.length) throw new Refused({ code: "stale_head" })
    const lost = entries.slice(trusted.length - from)
    if (lost.length === 0) return { audience: [] }
    demand(entryHash(trusted[0] ?? lost[0] ?? "") === id)
    const needsTrust = room || lost.some((entry) => linkUsedIn(readEntry(personRules, entry).change))
    demand(!needsTrust || (await recentlyRestored(tx, now)))
    return room ? recoverRoom(tx, trusted, lost, now) : recoverPerson(tx, trusted, lost, now)
  })
}

async function recoverPerson(tx: Orm, trusted: string[], lost: string[], now: Date): Promise<Appended> {
  const log = await extendLog(personRules, trusted, lost)
  for (const [index, entry] of lost.entries()) {
    const { change } = readEntry(personRules, entry)
    requireSpaceFor(entry, change, trusted.length + index)
    const link = linkUsedIn(change)
    if (link) await countLinkUse(tx, link, log.id, now)
  }
  const { handle, mailKey, pairings, endedPairings, devices } = log.state
  const others = await Promise.all(
    [...new Set([...pairings.keys(), ...endedPairings.keys()])].map((id) => personOf(tx, id)),
  )
  const known = others.filter((other) => other !== undefined)
  const [row] = await tx.select().from(people).where(eq(people.id, log.id))
  demand(!row?.barred)
  if (!row) {
    // The relay stays invitation-only: a known person must have signed a pairing with the newcomer.
    demand(known.some((other) => arePaired(log, other) || other.state.endedPairings.has(log.id)))
    // The newcomer may be replacing a barred person, if the admin has repeated the removal that the restore undid.
    if (await recentlyRestored(tx, now))
      await tx
        .update(people)
        .set({ holdsHandle: false })
        .where(and(eq(people.handle, handle), eq(people.barred, true)))
    const newcomer = {
      id: log.id,
      handle,
      mailKey: mailKey.publicKey,
      logLength: 0,
      admin: false,
      link: "",
      joinedAt: now,
    }
    if ((await tx.insert(people).values(newcomer).onConflictDoNothing().returning()).length === 0)
      throw new Refused({ code: "handle_taken", handle })
  }
  const before = await audienceOf(tx, log.id)
  await storePerson(tx, log, trusted.length, now)
  for (const other of known) await updatePairing(tx, log, other.id)
  const removedDevices = [...devices.keys()].filter((device) => !hasDevice(log.state, device))
  return {
    audience: [...before, ...known.map((other) => other.id)],
    removed: { person: log.id, devices: removedDevices },
  }
}

/** One entry at a time, so that those who came and went in between are on record too. */
async function recoverRoom(tx: Orm, trusted: string[], lost: string[], now: Date): Promise<Appended> {
  const audience = new Set<string>()
  for (const [index, entry] of lost.entries()) {
    const { by, action } = readEntry(roomRules, entry).change
    const signer = await personOf(tx, by)
    const log = await extendRoom([...trusted, ...lost.slice(0, index)], [entry], () => signer)
    if (action.op === "accept" && action.link) await countLinkUse(tx, action.link.key, by, now)
    for (const invitee of log.state.invited.keys()) demand(await personOf(tx, invitee))
    await storeEntries(tx, log, trusted.length + index)
    for (const person of await storeRoster(tx, log)) audience.add(person)
  }
  return { audience: [...audience] }
}

function linkUsedIn(change: PersonChange): PublicKey | undefined {
  return change.op === "pair" && change.proof ? change.via : undefined
}

/**
 * Logs hold no times, so only the relay knows that a link expired. A link that the restore revoked may have been used
 * before the restore. A link made after the backup has no row, and only its log limits its uses.
 */
async function countLinkUse(tx: Orm, key: PublicKey, person: PersonId, now: Date): Promise<void> {
  const [link] = await tx.select().from(links).where(eq(links.key, key))
  if (!link || link.usedBy.includes(person)) return
  demand(link.usesLeft > 0 && (link.revoked || link.expiresAt > now))
  await tx
    .update(links)
    .set({ usesLeft: link.usesLeft - 1, usedBy: [...link.usedBy, person] })
    .where(eq(links.key, key))
}
