import type { FootprintFile } from "@crosstalk/protocol"
import { blobsAt, laterVersions } from "../git/diff-files.ts"
import { tryGit } from "../git/git.ts"
import type { Hunk } from "../git/hunks.ts"
import type { Change } from "./changes.ts"
import { judge, type Verdict } from "./conflict.ts"
import type { FootprintContent, Hashes } from "./footprint.ts"
import type { Work } from "./work.ts"

/** The first and the last of some lines, counted from 1. */
export type Lines = [first: number, last: number]

/** A file that both sides change. Nothing in it was chosen by the other side. */
export interface SharedFile {
  path: string
  conflict: boolean
  /** In our file as it is now. Empty with no conflict, or one about the whole file. */
  lines: Lines[]
  routine: boolean
}

export async function compare(work: Work, footprint: FootprintContent, hashes: Hashes): Promise<SharedFile[]> {
  const byPath = new Map(footprint.files.map((file) => [file.path, file]))
  const byNewPath = new Map(footprint.files.map((file) => [file.renamedTo ?? file.path, file]))
  const pairs: { ours: Change; theirs: FootprintFile }[] = []
  const collisions: SharedFile[] = []
  for (const ours of work.changes) {
    const path = hashes.path(ours.oldPath)
    const theirs = byPath.get(path)
    const rival = byNewPath.get(ours.path === ours.oldPath ? path : hashes.path(ours.path))
    // Two different files that end up under one name.
    if (rival?.result && ours.result && rival !== theirs) collisions.push(sharedFile(ours, collision(ours, rival)))
    else if (theirs) pairs.push({ ours, theirs })
  }
  if (pairs.length === 0) return collisions

  const merged = await isMerged(work, footprint.commits[0])
  const open = pairs.filter(({ theirs }) => theirs.uncommitted || !merged)
  const fork = footprint.commits.find((commit) => work.commits.includes(commit))
  const paths = open.map(({ ours }) => ours.path)
  const atFork = fork ? await blobsAt(work.root, fork, paths) : undefined
  await work.diffs.load(
    open.flatMap(({ ours, theirs }) => [
      [theirs.base, ours.base],
      [ours.base, atFork?.get(ours.path)],
    ]),
  )
  const judged = open.flatMap(({ ours, theirs }) => {
    const blob = atFork?.get(ours.path)
    const inherited = blob ? { blob, hunks: work.diffs.get(ours.base, blob) } : undefined
    const verdict = judge({ ours, theirs, hashes, inherited, drift: work.diffs.get(theirs.base, ours.base) })
    return verdict === "merged" ? [] : { ours, theirs, file: sharedFile(ours, verdict) }
  })
  // The default branch may have taken in their change, and then changed the same lines again.
  const doubtful = judged.filter(({ ours, theirs, file }) => file.conflict && ours.base !== theirs.base)
  const bases = doubtful.map(({ ours, theirs }) => ({ path: ours.oldPath, base: theirs.base }))
  const versionsOf = await laterVersions(work.root, work.tips, bases)
  const unmerged = judged.filter(
    ({ ours: { oldPath }, theirs }) =>
      !versionsOf(oldPath).some((blob) => hashes.content(oldPath, blob) === theirs.result),
  )
  return [...collisions, ...unmerged.map(({ file }) => file)]
}

/** If one side only edits the file under that name, its base is newer, and has the other's rename. */
function collision(ours: Change, theirs: FootprintFile): Exclude<Verdict, "merged"> {
  const bothNew = (!ours.base || ours.path !== ours.oldPath) && (!theirs.base || theirs.renamedTo)
  return bothNew ? { conflict: [] } : "clean"
}

/** False too if this clone lacks the commit. */
async function isMerged({ root, tips }: Work, commit: string | undefined): Promise<boolean> {
  return (
    !!commit &&
    (await tryGit(root, ["rev-list", "-1", `${commit}^{commit}`, "--not", ...tips, "--"], { offline: true })) === ""
  )
}

function sharedFile({ path, routine }: Change, verdict: Exclude<Verdict, "merged">): SharedFile {
  return {
    path,
    routine,
    conflict: verdict !== "clean",
    lines: verdict === "clean" ? [] : verdict.conflict.map(linesOf),
  }
}

/** Lines that we deleted are named by the line before them. */
function linesOf({ now: { start, end } }: Hunk): Lines {
  return [Math.max(1, Math.min(start + 1, end)), Math.max(1, end)]
}
