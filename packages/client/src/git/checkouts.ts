/** Which checkout a path is in, read from git's own files. Hooks ask at every tool call, so it starts no process. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"

/** Linux's limit. A model can name a longer path, and each of its folders would cost a look. */
const MAX_PATH_CHARS = 4096

/** The top of the working tree around `path`, which need not exist yet. */
export function checkoutOf(path: string): string | undefined {
  for (let folder = resolve(path.slice(0, MAX_PATH_CHARS)); ; folder = dirname(folder)) {
    if (hasDotGit(folder)) return realpathSync.native(folder)
    if (dirname(folder) === folder) return undefined
  }
}

/** Git ignores an empty one, and Codex's sandbox makes those. */
function hasDotGit(folder: string): boolean {
  const stats = existsSync(join(folder, ".git")) && statSync(join(folder, ".git"))
  return stats && (!stats.isDirectory() || existsSync(join(folder, ".git", "HEAD")))
}

export function areWorktreesOfOneRepository(one: string, other: string): boolean {
  const shared = sharedFolderOf(one)
  return shared !== undefined && shared === sharedFolderOf(other)
}

/** The repository's added worktrees, each with the branch that it is on. */
export function linkedWorktrees(checkout: string): { folder: string; branch: string | undefined }[] {
  const records = join(sharedFolderOf(checkout) ?? checkout, "worktrees")
  return (existsSync(records) ? readdirSync(records) : []).flatMap((name) => {
    const link = pointedTo(join(records, name, "gitdir"))
    const branch = /^ref: refs\/heads\/(.+)/.exec(firstLine(join(records, name, "HEAD")) ?? "")?.[1]
    return link && basename(link) === ".git" ? { folder: dirname(link), branch } : []
  })
}

/** The git folder that is this checkout's alone. */
export function gitFolderOf(checkout: string): string | undefined {
  const dotGit = join(checkout, ".git")
  return statSync(dotGit, { throwIfNoEntry: false })?.isDirectory() ? realpathSync.native(dotGit) : pointedTo(dotGit)
}

/** The git folder that all of a repository's worktrees share. */
export function sharedFolderOf(checkout: string): string | undefined {
  const own = gitFolderOf(checkout)
  return own && (pointedTo(join(own, "commondir")) ?? own)
}

/** Follows one of git's files that hold a path. Undefined if either end is missing. */
function pointedTo(file: string): string | undefined {
  const target = firstLine(file)?.replace(/^gitdir: /, "")
  const path = target && resolve(dirname(file), target)
  return path && existsSync(path) ? realpathSync.native(path) : undefined
}

function firstLine(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, "utf8").split(/\r?\n/)[0] : undefined
}
