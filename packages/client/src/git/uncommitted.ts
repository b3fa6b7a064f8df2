import { lstatSync } from "node:fs"
import { join } from "node:path"
import { badInput } from "@crosstalk/protocol"
import { gitRecords, tooLargeForASlice, worktreesOf } from "./git.ts"
import { MAX_UNPACKED_BYTES } from "./new-text.ts"
import type { ScratchGit } from "./scratch-index.ts"

/** Where Claude Code makes worktrees. One that git has forgotten looks like a folder of new files. */
export const AGENT_WORKTREE = /^(?:.*\/)?\.claude\/worktrees\/[^/]+(?=\/)/s
const STATUS = ["status", "--porcelain=v2", "-z", "--untracked-files=all", "--ignore-submodules=none", "--no-renames"]
const ENTRY = /^(?:\?|1 (?<change>\S\S) (?<submodule>\S+)(?: \S+){5}|u(?: \S+){9}) (?<path>.*)/s

export interface Uncommitted {
  paths: string[]
  /** Other worktrees that lie inside this one. Their work is not this one's. */
  skipped: { path: string; staged: boolean }[]
}

/** Refuses what a diff cannot carry. */
export async function uncommittedIn(root: string): Promise<Uncommitted> {
  const [status, worktrees] = await Promise.all([gitRecords(root, STATUS), worktreesOf(root)])
  const paths: string[] = []
  const skipped = new Map<string, boolean>()
  let newBytes = 0
  for (const entry of status) {
    const { change = "", submodule = "", path } = ENTRY.exec(entry)?.groups ?? {}
    if (!path) continue
    const [untracked, bare] = [entry.startsWith("?"), path.replace(/\/$/, "")]
    const isWorktree =
      (bare !== path || submodule[0] === "S") && worktrees.some(({ folder }) => folder === join(root, bare))
    const other = isWorktree ? bare : untracked && AGENT_WORKTREE.exec(path)?.[0]
    if (other) {
      skipped.set(other, change.includes("A"))
      continue
    }
    if (bare !== path || /^S.(M.|.U)/.test(submodule))
      throw badInput(
        `Not sent: ${path} is a repository of its own, and a diff cannot carry the work in it. Commit and push there, or have git ignore it.`,
      )
    if (untracked || change.includes("A")) newBytes += lstatSync(join(root, path), { throwIfNoEntry: false })?.size ?? 0
    if (newBytes > MAX_UNPACKED_BYTES)
      throw tooLargeForASlice(`the diff, with the ${untracked ? "untracked" : "new"} ${path},`)
    paths.push(path)
  }
  return { paths, skipped: Array.from(skipped, ([path, staged]) => ({ path, staged })) }
}

/** Staged, unstaged and untracked work, as a tree. */
export async function workingTree(root: string, git: ScratchGit): Promise<string> {
  const { skipped } = await uncommittedIn(root)
  const excluded = skipped.map(({ path }) => `:(exclude,literal)${path}`)
  // Or git would refuse new files outside a sparse checkout. Those that it left off the disk stay as they are.
  await git(["-c", "core.sparseCheckout=false", "add", "--all", "--", ...excluded])
  for (const { path, staged } of skipped) if (staged) await git(["update-index", "--force-remove", "--", path])
  return String(await git(["write-tree"])).trim()
}
