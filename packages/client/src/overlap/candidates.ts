/** Which files of a checkout may differ from its base. It reads no file's content. */
import { lstatSync, type Stats } from "node:fs"
import { dirname, join } from "node:path"
import { MAX_FOOTPRINT_FILES } from "@crosstalk/protocol"
import { type Entry, type FilePair, PLAIN_FILE } from "../git/diff-files.ts"
import { gitRecords } from "../git/git.ts"
import { AGENT_WORKTREE } from "../git/uncommitted.ts"
import { isCredentialFile } from "../secrets/files.ts"

const STATUS = [
  // With up to 20 threads, git would take every core, and a hook would wait for one (`npm run bench -- overlap`).
  ...["-c", "core.preloadIndex=false"],
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind"],
  ...["--untracked-files=all", "--ignore-submodules=all", "--no-renames"],
]
const HEAD = /^# branch\.oid ([0-9a-f]+)$/
const TRACKED = /^1 .(\S) \S+ (\d+) (\d+) \d+ (\w+) (\w+) (.*)/s
const UNTRACKED = /^\? (.*[^/])$/s

export interface Candidate extends FilePair {
  uncommitted: boolean
  /** Of the file on disk. */
  stats: Stats | undefined
}

export interface Candidates {
  files: Candidate[]
  /** There were more than a footprint holds. */
  partial: boolean
}

/** The one step whose cost grows with the repository. `head` is undefined before the first commit. */
export async function statusOf(root: string): Promise<{ head: string | undefined; status: string[] }> {
  const status = await gitRecords(root, STATUS, { offline: true })
  return { head: HEAD.exec(status[0] ?? "")?.[1], status }
}

/** Files that the base has come first, since few new files are also new for someone else. */
export async function candidatesIn(root: string, base: string, head: string, status: string[]): Promise<Candidates> {
  const committed =
    base === head
      ? []
      : await gitRecords(root, ["diff-tree", "-r", "-z", "--no-renames", base, head], { offline: true })
  const found = new Map<string, Omit<Candidate, "stats">>()
  for (let at = 0; at < committed.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = committed[at]?.slice(1).split(" ") ?? []
    const path = committed[at + 1] ?? ""
    found.set(path, { path, before: entryOf(oldMode, oldId), after: entryOf(newMode, newId), uncommitted: false })
  }
  // Any id will do for a file that git is to read from the disk.
  const placeholder = { mode: PLAIN_FILE, id: "1".repeat(head.length) }
  for (const record of status) {
    const [, onDisk, headMode, indexMode, headId, indexId, tracked] = TRACKED.exec(record) ?? []
    const path = tracked ?? UNTRACKED.exec(record)?.[1]
    if (!path || (!tracked && AGENT_WORKTREE.test(path))) continue
    const { before } = found.get(path) ?? { before: entryOf(headMode, headId) }
    const staged = entryOf(indexMode, indexId)
    const after = onDisk === "." ? staged : onDisk === "D" ? undefined : (staged ?? placeholder)
    found.set(path, { path, before, after, onDisk: after && onDisk !== ".", uncommitted: true })
  }
  const all = [...found.values()].filter(({ before, after }) => before || after)
  const first = [...all.filter(({ before }) => before), ...all.filter(({ before }) => !before)]
  return {
    files: first
      .slice(0, MAX_FOOTPRINT_FILES)
      // A peer could test guesses at a password against the hash of its line.
      .filter(({ path }) => !isCredentialFile(path))
      .map((file) => ({ ...file, stats: statsOf(join(root, file.path)) })),
    partial: all.length > MAX_FOOTPRINT_FILES,
  }
}

/** Changes whenever the file does. */
export function stampOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`
}

export function stampOfFile(path: string): string {
  return stampOf(statsOf(path))
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch {
    // A file has taken the place of one of its folders.
    return undefined
  }
}

/** A deletion is dated by the nearest folder that is left. */
export function changedAt(path: string): number {
  return Math.floor(statsOf(path)?.mtimeMs ?? changedAt(dirname(path)))
}

function entryOf(mode: string | undefined, id: string | undefined): Entry | undefined {
  return id && mode && /[^0]/.test(id) ? { mode, id } : undefined
}
