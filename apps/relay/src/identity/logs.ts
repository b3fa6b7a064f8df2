import {
  Ancestry,
  arePaired,
  currentDevices,
  type DeviceId,
  demand,
  entryHash,
  extendLog,
  type Hash,
  hasDevice,
  KIB,
  type Log,
  MAX_OPEN_LINKS,
  MAX_PERSON_LOG_ENTRIES,
  MAX_TIPS,
  type PersonId,
  type PersonLog,
  type PublicKey,
  personRules,
  Refused,
  readEntry,
  replayLog,
} from "@crosstalk/protocol"
import { and, desc, eq, inArray, isNull, or, sql } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { itemsOf, releaseItems } from "../database/items.ts"
import { devices, links, logEntries, pairings, people } from "../database/schema.ts"
import { returnUnread } from "../database/unread.ts"
import { audienceOf, peersOf } from "./contacts.ts"
import { expiryAfter, openLinkCount, spendLink } from "./links.ts"

const MAX_ORDINARY_ENTRY_CHARS = 3 * KIB
const IDENTITY_LOCK = 7117_0002

export interface Appended {
  /** Everyone who can see the log that changed. */
  audience: PersonId[]
  /** People who can see the log too, but whom this change does not affect. */
  bystanders?: PersonId[]
  linkExpiresAt?: Date
  removed?: { person: PersonId; devices: DeviceId[] }
}

export async function entriesOf(orm: Orm, log: Hash): Promise<string[]> {
  const rows = await orm.select().from(logEntries).where(eq(logEntries.log, log)).orderBy(logEntries.position)
  return rows.map(({ entry }) => entry)
}

export async function firstEntryOf(orm: Orm, log: Hash): Promise<string | undefined> {
  const [first] = await orm
    .select()
    .from(logEntries)
    .where(and(eq(logEntries.log, log), eq(logEntries.position, 0)))
  return first?.entry
}

export async function personOf(orm: Orm, id: PersonId): Promise<PersonLog | undefined> {
  const entries = await entriesOf(orm, id)
  return entries.length > 0 ? replayLog(personRules, entries) : undefined
}

export async function lengthOf(orm: Orm, log: Hash): Promise<number> {
  return ((await lastOf(orm, log))?.position ?? -1) + 1
}

/** Empty for a log that the relay does not have. */
export async function tipsOf(orm: Orm, log: Hash): Promise<Hash[]> {
  const last = await lastOf(orm, log)
  return last ? (last.tips ?? [entryHash(last.entry)]) : []
}

/** A new entry must follow all that the relay has. So only a relay that has lost entries lets a log fork. */
export async function requireAtTips(orm: Orm, log: Hash | undefined, parents: readonly Hash[]): Promise<void> {
  const tips = log ? await tipsOf(orm, log) : []
  if (parents.join() !== tips.slice(0, MAX_TIPS).join()) throw new Refused({ code: "stale_head" })
}

async function lastOf(orm: Orm, log: Hash): Promise<typeof logEntries.$inferSelect | undefined> {
  const [last] = await orm
    .select()
    .from(logEntries)
    .where(eq(logEntries.log, log))
    .orderBy(desc(logEntries.position))
    .limit(1)
  return last
}

export async function isBarred(orm: Orm, person: PersonId): Promise<boolean> {
  const [row] = await orm.select({ barred: people.barred }).from(people).where(eq(people.id, person))
  return row?.barred ?? false
}

/** Admits a newcomer: their first entry, and their half of the pairing if the link has an inviter. `key` is the link that they proved to hold. */
export async function register(orm: Orm, entries: string[], key: PublicKey, now: Date): Promise<Appended> {
  const log = await extendLog(personRules, [], entries)
  const { handle, mailKey, pairings: halves } = log.state
  return underIdentityLock(orm, async (tx) => {
    const { inviter, makesAdmin, replaces } = await spendLink(tx, key, log.id, now)
    demand(inviter ? halves.get(inviter) === key : entries.length === 1)
    if (replaces)
      await tx
        .update(people)
        .set({ holdsHandle: false })
        .where(
          and(
            eq(people.barred, true),
            eq(people.handle, handle),
            sql`${handle} = (select handle from people where id = ${replaces})`,
          ),
        )
    const person = { id: log.id, handle, mailKey: mailKey.publicKey, logLength: 0, admin: makesAdmin, link: key }
    const admitted = await tx
      .insert(people)
      .values({ ...person, joinedAt: now })
      .onConflictDoNothing()
      .returning()
    if (admitted.length === 0) throw new Refused({ code: "handle_taken", handle })
    await storePerson(tx, log, 0, now)
    if (inviter) await updatePairing(tx, log, inviter)
    return { audience: inviter ? [inviter] : [] }
  })
}

/**
 * Of two entries on the same head, the first wins. The other gets `stale_head`, and its client rereads the log and
 * signs again.
 */
export function append(orm: Orm, person: PersonId, entry: string, now: Date): Promise<Appended> {
  const { parents, change } = readEntry(personRules, entry)
  return underIdentityLock(orm, async (tx) => {
    await requireAtTips(tx, person, parents)
    const trusted = await entriesOf(tx, person)
    if (await isBarred(tx, person)) throw new Refused({ code: "person_removed" })
    // Large entries count as one for each KiB.
    requireSpaceFor(
      entry,
      Math.max(trusted.length, trusted.reduce((sum, { length }) => sum + length, 0) / KIB),
      parents.length > 1,
    )
    if (change.op === "link" && (await openLinkCount(tx, person, now)) >= MAX_OPEN_LINKS)
      throw new Refused({ code: "too_many", what: "open links", limit: MAX_OPEN_LINKS })
    const log = await extendLog(personRules, trusted, [entry])
    await storePerson(tx, log, trusted.length, now)

    if (change.op === "pair" && change.proof)
      demand((await spendLink(tx, change.via, person, now)).inviter === change.peer)
    const before = await audienceOf(tx, person)
    if (change.op === "pair" || change.op === "unpair") await updatePairing(tx, log, change.peer)
    const audience = [...new Set([...before, ...(await peersOf(tx, person))])]
    if (change.op === "remove_device") return { audience, removed: { person, devices: [change.device] } }
    if (change.op === "pair") {
      const parties = [person, change.peer]
      return { audience: parties, bystanders: audience.filter((other) => !parties.includes(other)) }
    }
    if (change.op !== "link") return { audience }

    const expiresAt = expiryAfter(change.days, now)
    const link = { key: change.key, inviter: person, room: change.room, usesLeft: change.uses, expiresAt }
    demand((await tx.insert(links).values(link).onConflictDoNothing().returning()).length > 0)
    return { audience, linkExpiresAt: expiresAt }
  })
}

/**
 * Every peer downloads a person's log, so its size is limited. Removing a device is exempt, and so is the new key that a
 * fork calls for: both must always be possible.
 */
export function requireSpaceFor(entry: string, position: number, closesFork = false): void {
  const { change } = readEntry(personRules, entry)
  if (change.op === "remove_device" || (change.op === "rekey" && closesFork)) return
  demand(change.op === "rekey" || entry.length <= MAX_ORDINARY_ENTRY_CHARS)
  if (position >= MAX_PERSON_LOG_ENTRIES)
    throw new Refused({ code: "too_many", what: "log entries", limit: MAX_PERSON_LOG_ENTRIES })
}

/** Identity changes are rare and touch several people's rows, so one lock serialises them. */
export function underIdentityLock<Result>(orm: Orm, work: (tx: Orm) => Promise<Result>): Promise<Result> {
  return orm.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${IDENTITY_LOCK})`)
    return work(tx)
  })
}

export async function storeEntries(tx: Orm, { id, entries, ancestry }: Log<unknown>, from: number): Promise<void> {
  const soFar = new Ancestry(ancestry.entries().slice(0, from))
  const added = ancestry
    .entries()
    .slice(from)
    .map((each, index) => {
      soFar.add(each)
      const { tips } = soFar
      return {
        log: id,
        position: from + index,
        entry: entries[from + index] as string,
        tips: tips.length > 1 ? tips : null,
      }
    })
  demand(
    (await tx.insert(logEntries).values(added).onConflictDoNothing().returning({ log: logEntries.log })).length ===
      added.length,
  )
}

/**
 * Stores the new entries, and brings the person's own rows into line with the log. Anyone can list a key that they do
 * not hold, so a log that is `handedBack` takes back each device that another has listed meanwhile and never logged in with.
 */
export async function storePerson(tx: Orm, log: PersonLog, from: number, now: Date, handedBack = false): Promise<void> {
  const { id, entries, state } = log
  await storeEntries(tx, log, from)
  // No envelope names an empty key, so while the key is exposed each sender is told to look at the log.
  const mailKey = state.keyExposed ? "" : state.mailKey.publicKey
  await tx.update(people).set({ mailKey, logLength: entries.length, bot: state.bot }).where(eq(people.id, id))
  if (currentDevices(state).length === 0) await returnUnread(tx, id)

  const listed = [...state.devices.values()].map((device) => ({
    id: device.id,
    person: id,
    // A recovery key never logs in, so nobody can use a phrase without adding a machine that its owner hears of.
    removed: hasDevice(state, device.id) && !device.recovery ? sql`(select barred from people where id = ${id})` : true,
    seenAt: device.recovery ? new Date(0) : now,
  }))
  const own = await tx
    .insert(devices)
    .values(listed)
    .onConflictDoUpdate({
      target: devices.id,
      set: { person: id, removed: sql`excluded.removed` },
      setWhere: or(eq(devices.person, id), handedBack ? isNull(devices.client) : undefined),
    })
    .returning({ id: devices.id })
  const added = handedBack ? [] : entries.slice(from).map((entry) => readEntry(personRules, entry).change)
  for (const change of added)
    if (change.op === "create" || change.op === "add_device") demand(own.some((row) => row.id === change.device.id))

  const revoked = [...state.links].filter(([, link]) => link.revoked).map(([key]) => key)
  if (revoked.length > 0) await tx.update(links).set({ revoked: true }).where(inArray(links.key, revoked))
}

export async function updatePairing(tx: Orm, log: PersonLog, peerId: PersonId): Promise<void> {
  const peer = await personOf(tx, peerId)
  demand(peer)
  const paired = arePaired(log, peer) && !(await isBarred(tx, peerId))
  for (const [viewer, seen] of [
    [log, peer],
    [peer, log],
  ] as const) {
    if (paired) {
      await tx
        .insert(pairings)
        .values({ person: viewer.id, peer: seen.id })
        .onConflictDoUpdate({ target: [pairings.person, pairings.peer], set: { endedAtLength: null } })
    } else {
      await tx
        .update(pairings)
        .set({ endedAtLength: seen.entries.length })
        .where(and(eq(pairings.person, viewer.id), eq(pairings.peer, seen.id), isNull(pairings.endedAtLength)))
    }
  }
  if (!paired) await releaseItems(tx, itemsOf([log.id]))
}
