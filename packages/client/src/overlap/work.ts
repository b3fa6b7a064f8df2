import { existsSync } from "node:fs"
import { join } from "node:path"
import { MAX_REPOSITORY_NAMES } from "@crosstalk/protocol"
import { gitFolderOf } from "../git/checkouts.ts"
import { BlobDiffs } from "../git/diff-files.ts"
import { git, tryGit } from "../git/git.ts"
import { defaultOf, projectRemotes, remotesOf } from "../git/remotes.ts"
import { candidatesIn, changedAt, stampOf, statusOf } from "./candidates.ts"
import { type Change, changesOf, unmergedOf, withinHunkLimit } from "./changes.ts"

const MAX_COMMITS = 1000
/** While git keeps one of these, the working tree mixes in other people's work, or lacks some of its own. */
const OPERATIONS = ["MERGE_HEAD", "rebase-merge", "rebase-apply", "BISECT_LOG"]

/** Why a checkout cannot be compared with others. */
export type Obstacle = "no_repository" | "no_default_branch" | "mid_merge"

interface History {
  /** The names of the project's remotes. */
  repos: string[]
  /** The commits of their default branches. */
  tips: string[]
  base: string
  head: string
}

/** A checkout's commits and uncommitted changes since its merge base with the default branch. */
export interface Work extends History {
  root: string
  /** Those that are unmerged, from HEAD back. */
  commits: string[]
  changes: Change[]
  partial: boolean
  changedAt: number
  /** For comparisons with this work. */
  diffs: BlobDiffs
  /** The same for as long as the work is. */
  stamp: string
}

/** Gives `earlier` itself if nothing has changed. It takes none of git's locks, and writes nothing in the repository. */
export async function workIn(root: string, earlier?: Work): Promise<Work | Obstacle> {
  const gitFolder = gitFolderOf(root)
  if (!gitFolder) return "no_repository"
  if (OPERATIONS.some((name) => existsSync(join(gitFolder, name)))) return "mid_merge"
  const remotes = projectRemotes(await remotesOf(root))
    .filter(defaultOf)
    .slice(0, MAX_REPOSITORY_NAMES)
  if (remotes.length === 0) return "no_default_branch"
  const repos = remotes.map(({ repo }) => repo)
  const tips = [...new Set(remotes.flatMap((remote) => defaultOf(remote) ?? []))]
  const { head, status } = await statusOf(root)
  if (!head) return "no_default_branch"
  const sameCommits = earlier?.head === head && earlier.tips.join() === tips.join()
  const base = sameCommits ? earlier.base : await tryGit(root, ["merge-base", head, ...tips], { offline: true })
  return base ? workOf(root, { repos, tips, base, head }, status, earlier) : "no_default_branch"
}

/** With no `status`, it is the work of the commits alone. */
export async function workOf(root: string, history: History, status: string[] = [], earlier?: Work): Promise<Work> {
  const { tips, base, head } = history
  const { files, partial } = await candidatesIn(root, base, head, status)
  const stamp = JSON.stringify([history, partial, files.map((file) => ({ ...file, stats: stampOf(file.stats) }))])
  if (stamp === earlier?.stamp) return earlier

  const walk = ["rev-list", "--topo-order", `--max-count=${MAX_COMMITS}`, head, "--not", ...tips, "--"]
  const commits = base === head ? [] : ((await git(root, walk)).match(/\w+/g) ?? [])
  const diffs = new BlobDiffs(root)
  let changes = await changesOf(root, files)
  for (const tip of tips) if (tip !== base) changes = await unmergedOf(root, changes, base, tip, diffs)
  changes = withinHunkLimit(changes)
  return {
    ...history,
    ...{ root, commits, changes, diffs, stamp },
    partial: partial || changes.some(({ hunks }) => hunks === "unknown"),
    changedAt: Math.max(0, ...changes.map(({ path }) => changedAt(join(root, path)))),
  }
}
