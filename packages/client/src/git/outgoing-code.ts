import { existsSync } from "node:fs"
import { badInput, type Handoff, MAX_LABEL_CHARS } from "@crosstalk/protocol"
import type { Attachment } from "./attachment.ts"
import { commitsAttachment } from "./commits.ts"
import { diffOf, type Span, spanOf } from "./diff.ts"
import { commitOf, gitPath } from "./git.ts"
import type { Remotes } from "./remotes.ts"
import type { SliceRequest } from "./slices.ts"

export type DiffRequest = Extract<SliceRequest, { kind: "diff" }>

/** The attachments must be the message's first, since `handoff.diff` is an index. */
export interface Code {
  handoff: Pick<Handoff, "base" | "head" | "diff" | "upstream" | "repos">
  attachments: Attachment[]
  /** What the receiver's worktree will hold. */
  tree?: string
}

/** In a handoff and its `done`, the first diff stands for the work itself. */
export function splitSlices(slices: SliceRequest[] = []): { diff: DiffRequest | undefined; others: SliceRequest[] } {
  const diff = slices.find((slice) => slice.kind === "diff")
  return { diff, others: slices.filter((slice) => slice !== diff) }
}

/** The work starts at the last pushed commit, or at the last one before `ref`. `branch` is one that has no worktree. */
export async function workSpan(remotes: Remotes, { ref, branch }: { ref?: string; branch?: string }): Promise<Span> {
  const named = branch ? await commitOf(remotes.root, `refs/heads/${branch}`) : undefined
  const span = named ? { base: named, head: named, committedOnly: true } : await spanOf(remotes.root, ref?.trim())
  const [pushed] = span.base ? await remotes.lastPushed(span.base) : []
  return { ...span, base: pushed ?? (ref?.trim() ? span.base : undefined) }
}

/** One diff from the base to the working tree, to read or apply; and the commits on the way, to rebuild exactly. */
export async function codeOf(remotes: Remotes, span: Span): Promise<Code> {
  const { base, head, committedOnly } = span
  if (!head)
    throw badInput(
      "Not sent: this repository has no commit to build on. Commit once, or send no code: pass --no-diff, or only a text slice.",
    )
  if (!committedOnly) await refuseUnfinished(remotes.root)
  // With no remote, only the sender can say what the receiver has, which they do by naming a ref.
  const commits = await commitsAttachment(remotes, head, remotes.all.length === 0 ? base : undefined)
  const { tree, diff } = await diffOf(remotes, span, "all the work since the base", commits)
  return {
    handoff: { base, head, diff: diff && 0, ...namesOf(remotes, span) },
    attachments: [diff, commits].filter((attachment) => attachment !== undefined),
    tree,
  }
}

/** For a handoff with no code: the last commit that the receiver can fetch, where `take` starts them off. */
export async function startOnly(remotes: Remotes): Promise<Code> {
  const head = await commitOf(remotes.root, "HEAD")
  if (!head) return { handoff: {}, attachments: [] }
  const [unpushed, unmerged] = await Promise.all([remotes.unpushed(head), remotes.unmerged(head)])
  // If git cannot tell, the handoff goes with no starting commit, which it can do without.
  const range =
    unmerged?.commits.length === unpushed.commits.length ? unmerged : await remotes.unfetchable(head).catch(() => {})
  const [base] = await remotes.latest(range?.edge ?? [])
  return { handoff: { base, ...namesOf(remotes) }, attachments: [] }
}

function namesOf({ upstream, project }: Remotes, span?: Span): Pick<Handoff, "upstream" | "repos"> {
  const tracks = upstream && upstream.length <= MAX_LABEL_CHARS && !span?.committedOnly
  return { upstream: tracks ? upstream : undefined, repos: project.map(({ repo }) => repo) }
}

/** The other side of a merge, and the commits that a rebase has yet to replay, are not reachable from HEAD. */
async function refuseUnfinished(root: string): Promise<void> {
  const markers = await Promise.all(["MERGE_HEAD", "rebase-merge", "rebase-apply"].map((name) => gitPath(root, name)))
  if (markers.some((path) => existsSync(path)))
    throw badInput(
      `Not sent: a merge or rebase is under way in ${root}, and the rest of it would be lost. Finish or abort it, or send a message with a diff.`,
    )
}
