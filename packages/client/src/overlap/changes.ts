import { groupBy, hunkCount, MAX_FOOTPRINT_HUNKS } from "@crosstalk/protocol"
import { type BlobDiffs, blobsAt, diffFiles, hunksOf, laterVersions, MAX_DIFFED_BYTES } from "../git/diff-files.ts"
import { type Hunk, type Hunks, sameSpan } from "../git/hunks.ts"
import type { PatchedFile } from "../git/patch.ts"
import { type Candidate, stampOf } from "./candidates.ts"
import { type Traits, traitsOf } from "./traits.ts"

const REGULAR_FILE = /^100/

/** How one file differs from the base. */
export interface Change {
  path: string
  /** Differs from `path` for a rename. */
  oldPath: string
  /** The blob that it started from. A new file has none. */
  base: string | undefined
  /** Its blob's id now, or a stamp if it was not read. A deleted file has none. */
  result: string | undefined
  hunks: Hunks
  uncommitted: boolean
  /** A conflict in it is routine, and not worth a warning. */
  routine: boolean
}

export async function changesOf(root: string, candidates: Candidate[]): Promise<Change[]> {
  const traits = await traitsOf(root, candidates)
  const files = candidates.filter(({ path }) => !traits(path).ignored)
  // Reading a file that has a filter would run it, and Git LFS would then keep a copy of every version.
  const isUnread = ({ path, onDisk, stats }: Candidate): boolean =>
    !!onDisk && (traits(path).filtered || (stats?.size ?? 0) > MAX_DIFFED_BYTES)
  const readable = files.filter((file) => !isUnread(file))
  // It fails if the diff is huge, or needs a blob that a partial clone has not fetched.
  const patches = await diffFiles(root, readable, true).catch(() => undefined)
  const byPath = new Map(files.map((file) => [file.path, file]))
  const diffed = Array.from(
    groupBy(patches ?? [], ({ path }) => path),
    ([path, sections]) => diffedChange(sections, byPath, traits(path)),
  )
  const undiffed = (patches ? files.filter(isUnread) : files).map(
    ({ path, before, after, onDisk, stats, uncommitted }): Change => ({
      ...{ path, oldPath: path, base: before?.id, result: onDisk ? stampOf(stats) : after?.id, uncommitted },
      hunks: patches ? "whole" : "unknown",
      routine: traits(path).routine,
    }),
  )
  return [...diffed, ...undiffed]
}

/** A file whose type has changed has two sections: it is deleted, and added again. */
function diffedChange(sections: PatchedFile[], byPath: Map<string, Candidate>, traits: Traits): Change {
  const patch = sections.at(-1) as PatchedFile
  const { path, oldPath } = patch
  const [was, is] = [byPath.get(oldPath), byPath.get(path)]
  const base = was?.before?.id
  const sameContent = patch.before.length === 0 && !patch.after
  const byLines =
    !traits.binary &&
    [was?.before, is?.after].every((entry) => !entry || REGULAR_FILE.test(entry.mode)) &&
    !is?.stats?.isSymbolicLink()
  return {
    ...{ path, oldPath, base, routine: traits.routine },
    result: sameContent ? base : patch.after,
    hunks: !patch.after ? [] : byLines ? hunksOf(patch) : "whole",
    uncommitted: !!(was?.uncommitted || is?.uncommitted),
  }
}

/** Leaves out what the default branch has taken in between `base` and `tip` by other commits, as in a squash. */
export async function unmergedOf(
  root: string,
  changes: Change[],
  base: string,
  tip: string,
  diffs: BlobDiffs,
): Promise<Change[]> {
  const paths = changes.map(({ path }) => path)
  const blobs = await blobsAt(root, tip, paths)
  if (!blobs) return changes
  await diffs.load(changes.map((change) => [change.base, blobs.get(change.path)]))
  const movedOn = changes.filter((change) => ![change.base, change.result].includes(blobs.get(change.path)))
  const versionsOf = await laterVersions(root, [`${base}..${tip}`], movedOn)
  return changes.flatMap((change) => {
    const theirs = blobs.get(change.path)
    if (theirs === change.result || versionsOf(change.path).some((blob) => blob === change.result)) return []
    const merged = diffs.get(change.base, theirs)
    if (!Array.isArray(merged) || !Array.isArray(change.hunks) || change.hunks.length === 0) return change
    const isMerged = (hunk: Hunk): boolean => merged.some((other) => sameSpan(hunk, other) && hunk.text === other.text)
    const hunks = change.hunks.filter((hunk) => !isMerged(hunk))
    return hunks.length > 0 ? { ...change, hunks } : []
  })
}

/** Files with few hunks are served first, so that one rewritten file does not crowd out the rest. */
export function withinHunkLimit(changes: Change[]): Change[] {
  let left = MAX_FOOTPRINT_HUNKS
  return changes
    .toSorted((one, other) => hunkCount(one.hunks) - hunkCount(other.hunks))
    .map((change) => {
      left -= hunkCount(change.hunks)
      return left < 0 ? { ...change, hunks: "unknown" } : change
    })
}
