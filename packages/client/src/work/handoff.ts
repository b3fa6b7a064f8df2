import { existsSync, readFileSync } from "node:fs"
import { badInput, type Handoff } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { commitOf, git, gitPath, repositoryAround, repositoryRoot } from "../git.ts"
import { resolveAddress } from "../mail/destination.ts"
import { pack, post, reachRelay, type Sent } from "../mail/post.ts"
import { type Draft, requireText } from "../mail/send.ts"
import type { Attachment } from "../slices/attachment.ts"
import { buildSlices } from "../slices/build.ts"
import { commitsAttachment, resolveRef, workingDiff } from "../slices/diff.ts"

/** The text is the goal. With no `slices` at all, the work in this repository goes with it. */
export type HandoffDraft = Draft & Pick<Handoff, "done" | "left" | "files">

interface Code extends Pick<Handoff, "base" | "head" | "diff"> {
  attachments: Attachment[]
}

export async function handOff(client: Client, draft: HandoffDraft): Promise<Sent> {
  const { text, done, left, files, thread, topic, fromAgent, slices } = draft
  requireText(text, "the goal")
  const offline = await reachRelay(client)
  const to = await resolveAddress(client, draft.to, offline)

  const { folder } = client.workspace
  const diffRequest = slices?.find((slice) => slice.kind === "diff")
  const root = diffRequest ? await repositoryRoot(folder, "A diff") : await repositoryAround(folder)
  const { attachments = [], ...code } = root
    ? await codeOf(root, !slices || !!diffRequest, diffRequest?.ref?.trim())
    : {}
  attachments.push(
    ...(await buildSlices(
      folder,
      slices?.filter((slice) => slice !== diffRequest),
    )),
  )

  const content = { text, thread, topic, fromAgent, handoff: { done, left, files, ...code } }
  return post(
    client,
    await pack(client, { kind: "handoff", intent: "question", to, content, attachments }, draft.override),
    offline,
  )
}

/** One diff from the base to the working tree, to read or apply; and the commits on the way, to rebuild exactly. */
async function codeOf(root: string, attach: boolean, ref: string | undefined): Promise<Code> {
  const head = await commitOf(root, "HEAD")
  const shared = head ? await startingPoints(root, head, ref) : []
  const [base] = shared
  if (!attach) return { base, attachments: [] }
  if (!head)
    throw badInput("Not sent: this repository has no commit to build on. Commit once, or hand off without the diff.")
  await refuseUnfinished(root)

  const diff = await workingDiff(root, base, "all the work since the base")
  const commits = head === base ? undefined : await commitsAttachment(root, shared)
  return { base, head, diff: diff && 0, attachments: [diff, commits].filter((attachment) => attachment !== undefined) }
}

/** The receiver must be able to fetch the start, so a ref that is not pushed gives way to the last commit that is. */
async function startingPoints(root: string, head: string, ref: string | undefined): Promise<string[]> {
  if (!ref) return lastPushed(root, head)
  const fork = await git(root, ["merge-base", await resolveRef(root, ref), head])
  const pushed = await lastPushed(root, fork)
  return pushed.length > 0 ? pushed : [fork]
}

/** The other side of a merge, and the commits that a rebase has yet to replay, are not reachable from HEAD. */
async function refuseUnfinished(root: string): Promise<void> {
  for (const marker of ["MERGE_HEAD", "rebase-merge", "rebase-apply"]) {
    if (existsSync(await gitPath(root, marker)))
      throw badInput(
        "Not sent: a merge or rebase is under way, and a handoff would lose the rest of it. Finish or abort it, or send a message with a diff.",
      )
  }
}

/** The latest commits of HEAD that the remote has, newest first. A merge can leave more than one. */
async function lastPushed(root: string, head: string): Promise<string[]> {
  const hasOrigin = await git(root, ["for-each-ref", "--count=1", "refs/remotes/origin"])
  // A shallow clone of a tag or a commit has no remote branch, but the commits where it stops were fetched.
  const shallow = await gitPath(root, "shallow")
  const fetched = existsSync(shallow) ? readFileSync(shallow, "utf8").replace(/^(?=\w)/gm, "^") : ""
  const remotes = hasOrigin ? "--remotes=origin" : "--remotes"
  const walk = await git(root, ["rev-list", "--boundary", "--stdin", head, "--not", remotes], { input: fetched })
  if (!walk) return [head]
  const boundary = walk.match(/(?<=^-)\w+/gm) ?? []
  return boundary.length > 1 ? (await git(root, ["merge-base", "--independent", ...boundary])).split("\n") : boundary
}
