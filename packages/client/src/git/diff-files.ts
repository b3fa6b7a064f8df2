/** Diffs a few files, at a cost that does not grow with the repository, and writes nothing in it. */
import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { chunks, MIB } from "@crosstalk/protocol"
import { git, gitBytes, gitRecords } from "./git.ts"
import { type Hunks, hunksIn } from "./hunks.ts"
import { type PatchedFile, parsePatch } from "./patch.ts"

/** A larger file is compared as a whole. */
export const MAX_DIFFED_BYTES = 2 * MIB
export const PLAIN_FILE = "100644"
const MAX_PATCH_BYTES = 32 * MIB
const MAX_COMMITS_SEARCHED = 1000
/** Windows takes 32,767 characters in a command. */
const PATHS_PER_COMMAND = 100

/** To make an index sparse, git writes its trees into the repository. */
const FULL_INDEX = ["-c", "index.sparse=false"]
/** The algorithm of git's merge. With no context git trims each file's tail first, which moves some hunks. */
const DIFF = [
  ...["-c", `core.bigFileThreshold=${MAX_DIFFED_BYTES}`, "diff-index", "--patch", "--full-index", "--unified=1"],
  ...["--histogram", "--no-indent-heuristic", "--no-ext-diff", "--no-textconv"],
]
const SET_ENTRIES = ["update-index", "-z", "--index-info"]

export interface Entry {
  mode: string
  id: string
}

export interface FilePair {
  path: string
  before: Entry | undefined
  after: Entry | undefined
  /** The new content is read from the working tree, and `after` only stands in for it. */
  onDisk?: boolean
}

/** Leaves out a pair whose sides are the same. */
export async function diffFiles(root: string, pairs: FilePair[], findRenames: boolean): Promise<PatchedFile[]> {
  if (pairs.length === 0) return []
  const scratch = await mkdtemp(join(tmpdir(), "crosstalk-"))
  const index = (name: string): Record<string, string> => ({ GIT_INDEX_FILE: join(scratch, name) })
  const setEntries = async (side: "before" | "after", some: FilePair[], fromStore: boolean): Promise<void> => {
    const lines = some.map(({ path, [side]: entry }) => (entry ? `${entry.mode} ${entry.id}\t${path}\0` : ""))
    // Under `ignoreStat` git marks the entry as unchanged, and so never looks for it on disk.
    const args = [...FULL_INDEX, "-c", `core.ignoreStat=${fromStore}`, ...SET_ENTRIES]
    if (some.length > 0) await git(root, args, { input: lines.join(""), env: index(side), offline: true })
  }
  try {
    await setEntries("before", pairs, true)
    // With the repository's objects out of sight, git cannot even renew the time of one.
    const apart = { ...index("before"), GIT_OBJECT_DIRECTORY: scratch }
    const tree = await git(root, [...FULL_INDEX, "write-tree", "--missing-ok"], { env: apart, offline: true })
    for (const onDisk of [false, true]) {
      const some = pairs.filter((pair) => !!pair.onDisk === onDisk)
      await setEntries("after", some, !onDisk)
    }
    const patch = await gitBytes(
      root,
      [...FULL_INDEX, ...DIFF, findRenames ? "--find-renames" : "--no-renames", tree],
      {
        env: { ...index("after"), GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(scratch) },
        limit: { what: "the diff", bytes: MAX_PATCH_BYTES },
        offline: true,
      },
    )
    return parsePatch(patch)
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

export function hunksOf({ binary, hunks }: PatchedFile): Hunks {
  return binary ? "whole" : hunksIn(hunks)
}

/** Each path's blob in `commit`. It reads trees alone, and gives undefined if a partial clone lacks even those. */
export async function blobsAt(root: string, commit: string, paths: string[]): Promise<Map<string, string> | undefined> {
  const blobs = new Map<string, string>()
  for (const some of chunks(paths, PATHS_PER_COMMAND)) {
    const args = ["--literal-pathspecs", "ls-tree", "-z", commit, "--", ...some]
    const records = await gitRecords(root, args, { offline: true }).catch(() => undefined)
    if (!records) return undefined
    for (const record of records) {
      const [, id, path] = /^\d+ \w+ (\w+)\t(.+)/s.exec(record) ?? []
      if (id && path) blobs.set(path, id)
    }
  }
  return blobs
}

/** The blobs into which the latest of `commits`, given as to rev-list, have changed each file's `base`. */
export async function laterVersions(
  root: string,
  commits: string[],
  files: { path: string; base: string | undefined }[],
): Promise<(path: string) => string[]> {
  const versions = new Map(files.flatMap(({ path, base }) => (base ? [[path, new Set([base])] as const] : [])))
  const walk = ["rev-list", "--reverse", `--max-count=${MAX_COMMITS_SEARCHED}`, ...commits, "--"]
  for (const some of chunks([...versions.keys()], PATHS_PER_COMMAND)) {
    const input = `${await git(root, walk, { offline: true })}\n`
    const args = ["--literal-pathspecs", "diff-tree", "--stdin", "-r", "-z", "--no-commit-id", "--", ...some]
    // It fails if a partial clone lacks the trees.
    const records = await gitRecords(root, args, { input, offline: true }).catch(() => [])
    for (const [change = "", path = ""] of chunks(records, 2)) {
      const [, , from = "", to = ""] = change.split(" ")
      if (versions.get(path)?.has(from)) versions.get(path)?.add(to)
    }
  }
  return (path) => [...(versions.get(path) ?? [])].slice(1)
}

/** Diffs between blobs, each made once. */
export class BlobDiffs {
  readonly #root: string
  readonly #known = new Map<string, Hunks>()

  constructor(root: string) {
    this.#root = root
  }

  /** Makes, in one run of git, those that `get` will be asked for. */
  async load(pairs: [from: string | undefined, to: string | undefined][]): Promise<void> {
    const wanted = pairs.flatMap(([from, to]) =>
      from && to && from !== to && !this.#known.has(from + to) ? { from, to } : [],
    )
    // In a partial clone git fails on a blob that was never fetched, and the lines are then unknown.
    // That is not remembered, or a peer could fill the memory with made-up ids.
    const patches = await this.#diff(wanted).catch(() => [])
    for (const patch of patches) this.#known.set(patch.path, hunksOf(patch))
  }

  get(from: string | undefined, to: string | undefined): Hunks {
    return from === to ? [] : (this.#known.get(`${from}${to}`) ?? "unknown")
  }

  async #diff(wanted: { from: string; to: string }[]): Promise<PatchedFile[]> {
    if (wanted.length === 0) return []
    const input = wanted.map(({ from, to }) => `${from}\n${to}\n`).join("")
    const found = await git(this.#root, ["cat-file", "--batch-check"], { input, offline: true })
    const here = new Set(found.match(/^\w+(?= blob )/gm))
    const entry = (id: string): Entry => ({ mode: PLAIN_FILE, id })
    const pairs = wanted
      .filter(({ from, to }) => here.has(from) && here.has(to))
      .map(({ from, to }) => ({ path: from + to, before: entry(from), after: entry(to) }))
    return diffFiles(this.#root, pairs, false)
  }
}
