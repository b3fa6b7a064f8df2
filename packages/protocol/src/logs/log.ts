import * as z from "zod"
import { Hash, hashOf, type PublicKey, Timestamp } from "../base/ids.ts"
import { Refused } from "../wire/refusal.ts"
import { decodeUnverified, type Purpose, type Signer, sign, verify } from "../wire/signature.ts"
import { type NeedsUpgrade, RELEASE, Release } from "../wire/versions.ts"

const LOG_FORMAT = 1

/** The fields that an entry of any format has. */
export const EntryFrame = z.object({
  v: z.int().min(1),
  prev: Hash.nullable(),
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
  begin(change: Change, signer: PublicKey): State
  apply(state: State, change: Change, signer: PublicKey, position: number): void
  /** Checks signatures nested in a change. Runs once, when the entry is first seen. */
  verifyProofs(change: Change, log: Hash): Promise<void>
}

export interface Log<State> {
  id: Hash
  head: Hash
  entries: readonly string[]
  /** The hash of each entry. */
  heads: readonly Hash[]
  state: State
  /** Set if the log goes on with an entry that this release can neither apply nor skip. `entries` ends before it. */
  stopped?: NeedsUpgrade
}

interface Entry<Change> {
  signer: PublicKey
  prev: Hash | null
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

export function signEntry<Change>(
  rules: LogRules<Change, unknown>,
  prev: Hash | null,
  change: Change,
  signer: Signer,
): Promise<string> {
  return sign(rules.purpose, { v: LOG_FORMAT, prev, at: Date.now(), release: RELEASE, change }, signer)
}

/** Checks no signature. */
export function decodeEntry<Change>(rules: LogRules<Change, unknown>, entry: string): Entry<Change> {
  const { signer, payload } = decodeUnverified(rules.purpose, EntryFrame, entry)
  const { v, prev, release, skippable } = payload
  if (v === LOG_FORMAT) {
    const { data, error } = rules.change.safeParse(payload.change)
    if (!error) return { signer, prev, change: data }
    // Zod reports an unknown `op` as a union with no match. A known `op` with bad fields is simply invalid.
    demand(error.issues.some(({ code }) => code === "invalid_union"))
  }
  const { data: change } = rules.unknownChange.safeParse(payload.change)
  demand(change)
  return { signer, prev, change, stops: skippable && prev ? undefined : { needs: release } }
}

/** For the relay, which must not store an entry whose effect it cannot enforce. */
export function readEntry<Change>(rules: LogRules<Change, unknown>, entry: string): Entry<Change> {
  const decoded = decodeEntry(rules, entry)
  if (decoded.stops) throw new Refused({ code: "relay_too_old" })
  return decoded
}

/** Rebuilds a log from entries whose signatures were checked before they were stored. */
export function replayLog<Change, State>(rules: LogRules<Change, State>, entries: readonly string[]): Log<State> {
  const heads: Hash[] = []
  let state: State | undefined
  let stopped: NeedsUpgrade | undefined
  for (const entry of entries) {
    const { signer, prev, change, stops } = decodeEntry(rules, entry)
    demand(prev === (heads.at(-1) ?? null))
    if (state !== undefined) rules.apply(state, change, signer, heads.length)
    else if (stops) throw new Refused({ code: "upgrade_needed", what: "That person or room", ...stops })
    else state = rules.begin(change, signer)
    // After `apply`, which has checked the signer: an outsider's entry must not be able to stop a log.
    stopped = stops
    if (stopped) break
    heads.push(entryHash(entry))
  }
  const [id, head] = [heads[0], heads.at(-1)]
  demand(state && id && head)
  return { id, head, entries: entries.slice(0, heads.length), heads, state, stopped }
}

/** The only way by which new entries come to be trusted, on the relay and on every client. */
export async function extendLog<Change, State>(
  rules: LogRules<Change, State>,
  trusted: readonly string[],
  added: readonly string[],
): Promise<Log<State>> {
  const entries = [...trusted, ...added]
  const log = replayLog(rules, entries)
  // This includes the entry at which the log stopped, if it did.
  await Promise.all(
    entries.slice(trusted.length, log.entries.length + 1).map(async (entry) => {
      await verify(rules.purpose, EntryFrame, entry)
      await rules.verifyProofs(decodeEntry(rules, entry).change, log.id)
    }),
  )
  return log
}
