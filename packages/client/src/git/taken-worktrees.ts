import { existsSync, readFileSync, rmSync, statSync } from "node:fs"
import { basename, join, resolve } from "node:path"
import * as z from "zod"
import { tryWrite } from "../store/client-log.ts"
import { HOME_FORMAT, readJson, writeJson } from "../store/files.ts"
import { homePath } from "../store/home.ts"
import { gitFolderOf, linkedWorktrees } from "./checkouts.ts"
import { git, worktreesOf } from "./git.ts"

/** Kept in the worktree's own git folder, so that it lasts exactly as long as the worktree. */
const MARKER = "crosstalk.json"
const Built = z.object({
  branch: z.string(),
  head: z.string(),
  tree: z.string(),
  /** The person whose work it was built from. */
  from: z.string().optional(),
})
export type Built = z.infer<typeof Built>

const TakenFile = z.object({ format: z.literal(HOME_FORMAT), repository: z.string() })

export interface TakenWorktree {
  folder: string
  /** The branch that it has checked out now. */
  branch: string | undefined
  /** Undefined for one that 0.1.0 built. */
  built: Built | undefined
}

export function handoffBranch(id: string): string {
  return `handoff/${id}`
}

export function reviewBranch(id: string): string {
  return `review/${id}`
}

export function isForReview(built: Built | undefined): boolean {
  return built?.branch.startsWith(reviewBranch("")) ?? false
}

/** Undefined unless `take` built this checkout. */
export function builtIn(checkout: string): Built | undefined {
  const gitFolder = gitFolderOf(checkout)
  return gitFolder ? readJson(join(gitFolder, MARKER), Built, undefined) : undefined
}

export function markBuilt(gitFolder: string, built: Built): void {
  writeJson(join(gitFolder, MARKER), built)
}

/** The worktree that was built for `branch`. The main checkout is never one: it holds its owner's other work. */
export async function takenWorktree(root: string, branch: string): Promise<TakenWorktree | undefined> {
  const linked = (await worktreesOf(root)).flatMap((worktree) => {
    const link = join(worktree.folder, ".git")
    if (!statSync(link, { throwIfNoEntry: false })?.isFile()) return []
    const gitFolder = resolve(worktree.folder, readFileSync(link, "utf8").replace("gitdir:", "").trim())
    const built = readJson(join(gitFolder, MARKER), Built, "Remove it.")
    return [{ folder: worktree.folder, branch: worktree.branch, built }]
  })
  return (
    linked.find(({ built }) => built?.branch === branch) ??
    linked.find(
      (each) => !each.built && each.branch === branch && each.folder.endsWith(`-${branch.split("/")[1]?.slice(0, 8)}`),
    )
  )
}

/** So that `done` finds the work from any folder. The git folder outlasts the worktree that `take` was run in. */
export async function rememberRepository(home: string, id: string, root: string): Promise<void> {
  const repository = resolve(root, await git(root, ["rev-parse", "--git-common-dir"]))
  writeJson(takenFile(home, id), { repository })
}

/** The git folder of the repository in which this machine took the handoff. */
export function rememberedRepository(home: string, id: string): string | undefined {
  return readJson(takenFile(home, id), TakenFile, "Remove it.")?.repository
}

export function forgetTaken(home: string, id: string): void {
  tryWrite(home, "forget a taken handoff", () => rmSync(takenFile(home, id), { force: true }))
}

/** The worktrees of this repository in which a handoff is still being worked on. */
export function openHandoffWorktrees(home: string, checkout: string): string[] {
  return linkedWorktrees(checkout)
    .filter(({ branch = "" }) => /^handoff\/\w+$/.test(branch) && existsSync(takenFile(home, basename(branch))))
    .map(({ folder }) => folder)
}

function takenFile(home: string, id: string): string {
  return join(homePath(home, "taken"), `${id}.json`)
}
