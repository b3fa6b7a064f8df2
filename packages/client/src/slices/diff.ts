import { lstatSync } from "node:fs"
import { join } from "node:path"
import { badInput, MAX_LABEL_CHARS, MAX_SLICE_BYTES } from "@crosstalk/protocol"
import { commitOf, emptyTree, git, gitBytes, repositoryRoot, tooLargeForASlice } from "../git.ts"
import { plural } from "../text/words.ts"
import type { Attachment } from "./attachment.ts"
import { diffstat, type PatchedFile, parsePatch, passagesOf } from "./patch.ts"
import { withScratchIndex } from "./scratch-index.ts"

/** Plumbing, which no colour, prefix, pager or external diff setting reaches. */
const DIFF_TREE = [
  "diff-tree",
  "-r",
  "-p",
  "--binary",
  "--full-index",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=none",
]
/** A patch can be smaller than its files, but new files past this are not worth hashing to find out. */
const MAX_NEW_BYTES = 4 * MAX_SLICE_BYTES

export async function diffAttachment(folder: string, typedRef: string | undefined): Promise<Attachment> {
  const root = await repositoryRoot(folder, "A diff")
  const ref = typedRef?.trim() || undefined
  const base = ref ? await resolveRef(root, ref) : await commitOf(root, "HEAD")
  const diff = await workingDiff(root, base, `against ${ref ?? "HEAD"}`)
  if (!diff)
    throw badInput(`Not sent: nothing differs from ${ref ?? "HEAD"}. To send committed work, name an earlier ref.`)
  return diff
}

export async function resolveRef(root: string, ref: string): Promise<string> {
  const commit = ref.startsWith("-") ? undefined : await commitOf(root, ref)
  if (!commit) throw badInput(`Not sent: "${ref}" is not a commit, branch or tag in this repository.`)
  return commit
}

/** Staged, unstaged and untracked work against `base`, or against nothing. Undefined if there is none. */
export async function workingDiff(
  root: string,
  base: string | undefined,
  label: string,
): Promise<Attachment | undefined> {
  await refuseWhatADiffCannotCarry(root)
  return withScratchIndex(root, async (git) => {
    // Or git would refuse new files outside a sparse checkout. Those that it left off the disk stay as they are.
    await git(["-c", "core.sparseCheckout=false", "add", "--all"])
    const tree = String(await git(["write-tree"])).trim()
    const data = await git([...DIFF_TREE, base ?? (await emptyTree(root)), tree], { limit: { what: "the diff" } })
    if (data.length === 0) return undefined
    const files = parsePatch(data.toString("latin1"))
    refuseLfsPointers(files)
    const passages = await passagesOf(files, (blob) => git(["cat-file", "blob", blob]))
    const at = base ? ` (${base.slice(0, 10)})` : ""
    return { kind: "diff", label: (label + at).slice(-MAX_LABEL_CHARS), summary: diffstat(files), data, passages }
  })
}

/** The commits of HEAD that `known` lacks, exactly, as a bundle. */
export async function commitsAttachment(root: string, known: string[]): Promise<Attachment> {
  const range = ["HEAD", "--not", ...known]
  const data = await gitBytes(root, ["bundle", "create", "--quiet", "-", ...range], {
    limit: { what: "the unpushed history" },
  })
  const commits = (await git(root, ["rev-list", ...range, "--"])).split("\n")
  // One commit can add a secret that the next removes. The bundle has both.
  const history = await gitBytes(
    root,
    [...DIFF_TREE, "--stdin", "--root", "--no-commit-id", "--diff-merges=first-parent"],
    { input: `${commits.join("\n")}\n` },
  )
  // A merge's patch also shows what the other side brought, which the remote has and the bundle does not.
  const bundled = new Set((await git(root, ["rev-list", "--objects", "--no-object-names", ...range, "--"])).split("\n"))
  const passages = await passagesOf(
    parsePatch(history.toString("latin1")).filter(({ blobs: [, after = ""] }) => bundled.has(after)),
    (blob) => gitBytes(root, ["cat-file", "blob", blob]),
    " in an unpushed commit",
  )
  passages.push({
    name: "the unpushed commits' messages",
    text: await git(root, ["rev-list", "--format=%B", ...range, "--"]),
  })
  return {
    kind: "commits",
    label: "unpushed commits, as a git bundle",
    summary: plural(commits.length, "commit"),
    data,
    passages,
  }
}

function refuseLfsPointers(files: PatchedFile[]): void {
  const pointer = files.find(
    ({ added, lines: [, first] }) => added > 0 && first?.startsWith("version https://git-lfs."),
  )
  if (pointer)
    throw badInput(
      `Not sent: ${pointer.path} is kept in Git LFS, and a diff would carry only a pointer to it. Commit and push it first.`,
    )
}

async function refuseWhatADiffCannotCarry(root: string): Promise<void> {
  const status = await git(root, [
    "status",
    "--porcelain=v2",
    "-z",
    "--untracked-files=all",
    "--ignore-submodules=none",
    "--no-renames",
  ])
  let newBytes = 0
  for (const entry of status.split("\0")) {
    const submodule = /^1 \S\S S.(?:M.|.U)(?: \S+){5} (.*)/s.exec(entry)?.[1]
    const untracked = /^\? (.*)/s.exec(entry)?.[1]
    const nested = submodule ?? (untracked?.endsWith("/") ? untracked : undefined)
    if (nested)
      throw badInput(
        `Not sent: ${nested} is a repository of its own, and a diff cannot carry the work in it. Commit and push there, or have git ignore it.`,
      )
    newBytes += untracked ? (lstatSync(join(root, untracked), { throwIfNoEntry: false })?.size ?? 0) : 0
    if (newBytes > MAX_NEW_BYTES) throw tooLargeForASlice(`the diff, with the untracked ${untracked},`)
  }
}
