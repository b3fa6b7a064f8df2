import * as z from "zod"
import { Hash, hashOf, type PublicKey, Timestamp } from "../base/ids.ts"
import { MAX_LOG_ENTRY_CHARS } from "../base/limits.ts"
import { Compact, decodeUnverified, type Purpose, type Signer, sign, verify } from "../signature.ts"
import { Refused } from "../wire/refusal.ts"

const LOG_FORMAT = 1

export const LogEntry = Compact.max(MAX_LOG_ENTRY_CHARS)

/** What makes one kind of log: the changes that it can hold, and who may make them. */
export interface LogRules<Change, State> {
  purpose: Purpose
  entry: z.ZodType<Entry<Change>>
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
}

interface Entry<Change> {
  v: typeof LOG_FORMAT
  prev: Hash | null
  at: number
  change: Change
}

export function entryOf<Change>(change: z.ZodType<Change>): z.ZodType<Entry<Change>> {
  return z.object({ v: z.literal(LOG_FORMAT), prev: Hash.nullable(), at: Timestamp, change })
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
  return sign(rules.purpose, { v: LOG_FORMAT, prev, at: Date.now(), change }, signer)
}

export function readEntry<Change>(rules: LogRules<Change, unknown>, entry: string): Entry<Change> {
  return decodeUnverified(rules.purpose, rules.entry, entry).payload
}

/** Rebuilds a log from entries whose signatures were checked before they were stored. */
export function replayLog<Change, State>(rules: LogRules<Change, State>, entries: readonly string[]): Log<State> {
  const heads: Hash[] = []
  let state: State | undefined
  for (const entry of entries) {
    const { signer, payload } = decodeUnverified(rules.purpose, rules.entry, entry)
    demand(payload.prev === (heads.at(-1) ?? null))
    if (state === undefined) state = rules.begin(payload.change, signer)
    else rules.apply(state, payload.change, signer, heads.length)
    heads.push(entryHash(entry))
  }
  const [id, head] = [heads[0], heads.at(-1)]
  demand(state && id && head)
  return { id, head, entries, heads, state }
}

/** The only way by which new entries come to be trusted, on the relay and on every client. */
export async function extendLog<Change, State>(
  rules: LogRules<Change, State>,
  trusted: readonly string[],
  added: readonly string[],
): Promise<Log<State>> {
  const log = replayLog(rules, [...trusted, ...added])
  await Promise.all(
    added.map(async (entry) => {
      const { payload } = await verify(rules.purpose, rules.entry, entry)
      await rules.verifyProofs(payload.change, log.id)
    }),
  )
  return log
}
