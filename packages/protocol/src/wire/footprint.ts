import * as z from "zod"
import { BlindName, Compact, Hash, PersonId, RandomId, Timestamp } from "../base/ids.ts"
import { DAY_MS, KIB } from "../base/limits.ts"

export const MAX_FOOTPRINT_FILES = 500
export const MAX_FOOTPRINT_HUNKS = 2000
export const MAX_FOOTPRINT_COMMITS = 32
export const MAX_FOOTPRINTS_PER_PERSON = 32
/** The newest in one repository, of everyone's. */
export const MAX_FOOTPRINTS_LISTED = 256
export const MAX_FOOTPRINTS_CACHED = 2 * MAX_FOOTPRINTS_LISTED
/** A fork goes by its own name, and by its upstream's. */
export const MAX_REPOSITORY_NAMES = 2
export const MAX_QUERIED_REPOSITORIES = 2000
export const FOOTPRINT_KEPT_MS = 7 * DAY_MS
export const SHORT_HASH_CHARS = 11

/** Fits a footprint that is at every limit, encoded twice. */
export const SealedFootprint = Compact.max(320 * KIB)
export const RepositoryNames = z.array(BlindName).min(1).max(MAX_REPOSITORY_NAMES)

const ShortHash = z.string().length(SHORT_HASH_CHARS)
const ObjectId = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/)
const Line = z.int().min(0).max(1e8)

/** It replaces the base's lines from `start` up to `end`, counted from 0, by the text that has this hash. */
const FootprintHunk = z.tuple([Line, Line, ShortHash]).refine(([start, end]) => start <= end)
export type FootprintHunk = z.infer<typeof FootprintHunk>

/** Each short hash is keyed with its owner's salt. */
const FootprintFile = z.object({
  /** In the base, unless the file is new. */
  path: ShortHash,
  renamedTo: ShortHash.optional(),
  /** The blob that the work started from. A new file has none. */
  base: ObjectId.optional(),
  /** Of the new content. A deleted file has none. */
  result: ShortHash.optional(),
  /** `whole`: it has changed, and git does not merge it by lines. `unknown`: the lines were left out. */
  hunks: z.array(FootprintHunk).or(z.enum(["whole", "unknown"])),
  uncommitted: z.boolean(),
})
export type FootprintFile = z.infer<typeof FootprintFile>

/** A checkout's unmerged work, with no path or code. Signed by its device and sealed under the person's presence key. */
export const Footprint = z.object({
  v: z.literal(1),
  head: Hash,
  checkout: BlindName,
  repos: RepositoryNames,
  changedAt: Timestamp,
  /** The checkout has more changes than fit. */
  partial: z.boolean(),
  /** The newest unmerged commits, from HEAD back. */
  commits: z.array(ObjectId).max(MAX_FOOTPRINT_COMMITS),
  files: z
    .array(FootprintFile)
    .max(MAX_FOOTPRINT_FILES)
    .refine((files) => files.reduce((sum, { hunks }) => sum + hunkCount(hunks), 0) <= MAX_FOOTPRINT_HUNKS),
})
export type Footprint = z.infer<typeof Footprint>

/** `sealed` is left out if the client has that `version`, or if the reply is full. */
export const StoredFootprint = z.object({
  person: PersonId,
  checkout: BlindName,
  version: RandomId,
  storedAt: Timestamp,
  sealed: SealedFootprint.optional(),
})
export type StoredFootprint = z.infer<typeof StoredFootprint>

export function hunkCount(hunks: unknown[] | string): number {
  return Array.isArray(hunks) ? hunks.length : 0
}
