import { badInput, failure, isRefused, MAX_LABEL_CHARS } from "@crosstalk/protocol"
import type { Attachment } from "./attachment.ts"
import { commitsAttachment } from "./commits.ts"
import { commitOf, emptyTree, repositoryRoot, tryGit } from "./git.ts"
import { newPassages } from "./new-text.ts"
import { DIFF_TREE, diffstat, type PatchedFile, parsePatch, pathsIn } from "./patch.ts"
import { Remotes } from "./remotes.ts"
import { patchedTree, type ScratchGit, withScratchIndex } from "./scratch-index.ts"
import { workingTree } from "./uncommitted.ts"

/** What a diff covers. */
export interface Span {
  /** Undefined before the first commit. */
  base: string | undefined
  head: string | undefined
  /** It ends at `head`, which is not checked out here, and leaves the working tree out. */
  committedOnly?: boolean
  /** A tree that came from the person who is to get the diff, so that nothing in it is new to them. */
  receivedTree?: string
}

export async function diffAttachment(folder: string, typedRef: string | undefined): Promise<Attachment> {
  const root = await repositoryRoot(folder, "A diff")
  const ref = typedRef?.trim() || undefined
  const [span, remotes] = await Promise.all([spanOf(root, ref), Remotes.of(root)])
  let label = `against ${ref ?? "HEAD"}`
  // With no remote at all, the commits would be the whole repository.
  const commits =
    span.base && remotes.all.length > 0
      ? await commitsAttachment(remotes, span.base).catch((error: unknown) => {
          if (!isRefused(error, "bad_input")) throw error
          label += ", whose commits could not go with it and must be pushed before it can be built"
          return undefined
        })
      : undefined
  const { diff } = await diffOf(remotes, span, label, commits)
  if (!diff)
    throw badInput(`Not sent: nothing differs from ${ref ?? "HEAD"}. To send committed work, name an earlier ref.`)
  return { ...diff, commits }
}

/** From where HEAD left `ref`. As in a pull request, `main...topic` and `main..topic` start where `topic` left `main`. */
export async function spanOf(root: string, ref: string | undefined): Promise<Span> {
  if (!ref) {
    const head = await commitOf(root, "HEAD")
    return { base: head, head }
  }
  const [, from = ref, to = ""] = /^(.+?)\.{2,3}(.*)$/.exec(ref) ?? []
  const [start, head] = [await resolveRef(root, from), await resolveRef(root, to || "HEAD")]
  const base = await tryGit(root, ["merge-base", start, head])
  if (!base)
    throw badInput(
      `Not sent: "${from}" shares no history with this work. In a shallow clone, git fetch --unshallow may bring it.`,
    )
  if (!to || to === "HEAD") return { base, head }
  const named = await tryGit(root, ["symbolic-ref", "--quiet", "--short", "HEAD"])
  return { base, head, committedOnly: to !== named }
}

async function resolveRef(root: string, ref: string): Promise<string> {
  const commit = await commitOf(root, ref)
  if (!commit) throw badInput(`Not sent: "${ref}" is not a commit, branch or tag in this repository.`)
  return commit
}

/** The tree at the end of `span`, and the diff that leads there, if anything differs. */
export async function diffOf(
  remotes: Remotes,
  { base, head, committedOnly, receivedTree }: Span,
  label: string,
  commits: Attachment | undefined,
): Promise<{ tree: string; diff?: Attachment }> {
  const { root } = remotes
  return withScratchIndex(root, async (git) => {
    const [tree, pushed] = await Promise.all([
      committedOnly ? git(["rev-parse", `${head}^{tree}`]).then((id) => String(id).trim()) : workingTree(root, git),
      remotes.pushedNear([base, head].filter((commit) => commit !== undefined)),
    ])
    const data = await provenPatch(git, base ?? (await emptyTree(root)), tree)
    if (data.length === 0) return { tree }
    const files = parsePatch(data)
    refuseLfsPointers(files)
    const known = receivedTree ? [...pushed, receivedTree] : pushed
    const passages = await newPassages(files, { git, pushed: known, paths: commits?.files })
    const named = (base ? `${label} (${base.slice(0, 10)})` : label).slice(-MAX_LABEL_CHARS)
    const diff = { label: named, summary: diffstat(files), base, data, files: pathsIn(files), passages }
    return { tree, diff: { kind: "diff", ...diff } }
  })
}

/** A patch that has been applied here as the receiver will apply it. git cannot apply every rename that it finds. */
async function provenPatch(git: ScratchGit, base: string, tree: string): Promise<Buffer> {
  for (const flags of [[], ["--no-renames"]]) {
    const patch = await git([...DIFF_TREE, "--binary", ...flags, base, tree, "--"], { limit: { what: "the diff" } })
    // A patch that does not apply is refused below, like one that gives another tree.
    if (patch.length === 0 || (await patchedTree(git, base, patch).catch(() => undefined)) === tree) return patch
  }
  throw failure(
    "git_failed",
    "Not sent: git cannot rebuild this work from its own diff. Commit and push it, and name the branch.",
  )
}

function refuseLfsPointers(files: PatchedFile[]): void {
  const pointer = files.find(({ hunks }) => /^.*\n[+ ]version https:\/\/git-lfs\./.test(hunks))
  if (pointer)
    throw badInput(
      `Not sent: ${pointer.path} is kept in Git LFS, and a diff would carry only a pointer to it. Commit and push it first.`,
    )
}
