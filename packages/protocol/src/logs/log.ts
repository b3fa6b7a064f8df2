/**
 * A log is a set of signed entries, each of which names those that it follows. It forks when a relay loses entries and
 * someone who never saw them writes the next one. Its state depends on the set alone, so everyone who holds both
 * branches agrees on it, and a removal on either branch stands.
 */

import * as z from "zod"
import { Hash, hashOf, type PublicKey, Timestamp } from "../base/ids.ts"
import { MAX_TIPS } from "../base/limits.ts"
import { Refused } from "../wire/refusal.ts"
import { decodeUnverified, type Purpose, type Signer, sign, verify } from "../wire/signature.ts"
import { type NeedsUpgrade, RELEASE, Release } from "../wire/versions.ts"
import { Ancestry, type Linked } from "./ancestry.ts"

const LOG_FORMAT = 1

/** The fields that an entry of any format has. */
export const EntryFrame = z.object({
  v: z.int().min(1),
  prev: Hash.nullable(),
  /** The tips of other branches, which this entry joins to that of `prev`. */
  merges: z
    .array(Hash)
    .max(MAX_TIPS - 1)
    .optional(),
  at: Timestamp,
  release: Release,
  /** Whether a client that does not know this change may go on without it. */
  skippable: z.boolean().optional(),
  change: z.unknown(),
})

/** Stands for a change from a newer release. Its signer is checked as for any other, and it has no effect. */
export const UnknownChange = z.unknown().transform(() => ({ op: "unknown" as const }))
export type UnknownChange = z.infer<typeof UnknownChange>

/** What makes one kind of log: the changes that it can hold, and who may make them. */
export interface LogRules<Change, State> {
  purpose: Purpose
  change: z.ZodType<Change>
  /** Reads only what a change of any release has. */
  unknownChange: z.ZodType<Change>
  begin(first: Entry<Change>): State
  /** Whether the entry may follow `state`, which is the log as its signer knew it. */
  allows(state: State, entry: Entry<Change>): boolean
  /** `state` may include other branches, where the entry would not have been allowed. */
  apply(state: State, entry: Entry<Change>, ancestry: Ancestry<Entry<Change>>): void
  /** Checks signatures nested in a change. Runs once, when the entry is first seen. */
  verifyProofs(change: Change, log: Hash): Promise<void>
}

export interface Log<State> {
  id: Hash
  /** What the next entry must follow. There is more than one only while a fork is open. */
  tips: readonly Hash[]
  /** Parents come before their children. Holders of one log may differ in the order of its branches. */
  entries: readonly string[]
  ancestry: Ancestry<Linked>
  state: State
  /** Set if the log goes on with an entry that this release can neither apply nor skip. `entries` ends before it. */
  stopped?: NeedsUpgrade
}

export interface Entry<Change> extends Linked {
  signer: PublicKey
  change: Change
  /** Set if the change is unknown and may not be skipped. */
  stops?: NeedsUpgrade
}

export function demand(allowed: unknown): asserts allowed {
  if (!allowed) throw new Refused({ code: "bad_log_entry" })
}

/** Leaves the signature out: base64 has spare bits, and flipping one must not make a new entry. */
export function entryHash(entry: string): Hash {
  return hashOf(entry.slice(0, entry.lastIndexOf(".")))
}

/** `tips` is empty for a log's first entry. */
export function signEntry<Change>(
  rules: LogRules<Change, unknown>,
  tips: readonly Hash[],
  change: Change,
  signer: Signer,
): Promise<string> {
  const [prev = null, ...others] = tips.slice(0, MAX_TIPS)
  const merges = others.length > 0 ? others : undefined
  return sign(rules.purpose, { v: LOG_FORMAT, prev, merges, at: Date.now(), release: RELEASE, change }, signer)
}

/** Checks no signature. */
export function decodeEntry<Change>(rules: LogRules<Change, unknown>, entry: string): Entry<Change> {
  const { signer, payload } = decodeUnverified(rules.purpose, EntryFrame, entry)
  const { v, prev, merges = [], release, skippable } = payload
  const [hash, parents] = [entryHash(entry), prev ? [prev, ...merges] : []]
  if (v === LOG_FORMAT) {
    const { data, error } = rules.change.safeParse(payload.change)
    if (!error) return { hash, parents, signer, change: data }
    // Zod reports an unknown `op` as a union with no match. A known `op` with bad fields is simply invalid.
    demand(error.issues.some(({ code }) => code === "invalid_union"))
  }
  const { data: change } = rules.unknownChange.safeParse(payload.change)
  demand(change)
  return { hash, parents, signer, change, stops: skippable && prev ? undefined : { needs: release } }
}

/** For the relay, which must not store an entry whose effect it cannot enforce. */
export function readEntry<Change>(rules: LogRules<Change, unknown>, entry: string): Entry<Change> {
  const decoded = decodeEntry(rules, entry)
  if (decoded.stops) throw new Refused({ code: "relay_too_old" })
  return decoded
}

/** Those of `entries` that `held` lacks. */
export function entriesNotIn(held: readonly string[], entries: readonly string[]): string[] {
  const hashes = new Set(entries.length > 0 ? held.map(entryHash) : [])
  return entries.filter((entry) => !hashes.has(entryHash(entry)))
}

/** Rebuilds a log from entries that `extendLog` accepted before they were stored. */
export function replayLog<Change, State>(rules: LogRules<Change, State>, entries: readonly string[]): Log<State> {
  return buildLog(rules, entries, entries.length)
}

/** The only way by which new entries come to be trusted, on the relay and on every client. */
export async function extendLog<Change, State>(
  rules: LogRules<Change, State>,
  trusted: readonly string[],
  added: readonly string[],
): Promise<Log<State>> {
  const entries = [...trusted, ...added]
  const log = buildLog(rules, entries, trusted.length)
  // This includes the entry at which the log stopped, if it did.
  await Promise.all(
    entries.slice(trusted.length, log.entries.length + 1).map(async (entry) => {
      await verify(rules.purpose, EntryFrame, entry)
      await rules.verifyProofs(decodeEntry(rules, entry).change, log.id)
    }),
  )
  return log
}

function buildLog<Change, State>(
  rules: LogRules<Change, State>,
  entries: readonly string[],
  trustedCount: number,
): Log<State> {
  const ancestry = new Ancestry<Entry<Change>>()
  const requireAllowed = (entry: Entry<Change>): void => {
    demand(entry.parents.every((parent) => ancestry.has(parent)))
    demand(rules.allows(stateOf(rules, ancestry.upTo(entry.parents)), entry))
  }
  let stopped: NeedsUpgrade | undefined
  for (const [index, text] of entries.entries()) {
    const entry = decodeEntry(rules, text)
    stopped = entry.stops
    if (stopped && index === 0) throw new Refused({ code: "upgrade_needed", what: "That person or room", ...stopped })
    if (stopped) {
      // An outsider's entry must not be able to stop a log.
      requireAllowed(entry)
      break
    }
    ancestry.add(entry)
  }
  const kept = ancestry.entries()
  for (const entry of kept.slice(trustedCount)) if (ancestry.concurrentWith(entry).length > 0) requireAllowed(entry)
  const state = stateOf(rules, ancestry)
  const id = kept[0]?.hash as Hash
  return { id, tips: ancestry.tips, entries: entries.slice(0, kept.length), ancestry, state, stopped }
}

function stateOf<Change, State>(rules: LogRules<Change, State>, ancestry: Ancestry<Entry<Change>>): State {
  const [first, ...rest] = ancestry.ordered()
  demand(first)
  const state = rules.begin(first)
  for (const entry of rest) {
    // With no other branch, the state so far is the one that the signer knew, so the check needs no second replay.
    demand(ancestry.concurrentWith(entry).length > 0 || rules.allows(state, entry))
    rules.apply(state, entry, ancestry)
  }
  return state
}
