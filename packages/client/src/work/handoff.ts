import { badInput, type Handoff } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { commitOf, git, repositoryRoot, tryGit } from "../git.ts"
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
  const root = diffRequest
    ? await repositoryRoot(folder, "A diff")
    : await tryGit(folder, ["rev-parse", "--show-toplevel"])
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
  const shared = !head
    ? []
    : ref
      ? [await git(root, ["merge-base", await resolveRef(root, ref), head])]
      : await lastPushed(root, head)
  const [base] = shared
  if (!attach) return { base, attachments: [] }
  if (!head)
    throw badInput("Not sent: this repository has no commit to build on. Commit once, or hand off without the diff.")

  const diff = await workingDiff(root, base, "all the work since the base")
  const commits = head === base ? undefined : await commitsAttachment(root, shared)
  return { base, head, diff: diff && 0, attachments: [diff, commits].filter((attachment) => attachment !== undefined) }
}

/** The latest commits of HEAD that the remote has, newest first. A merge can leave more than one. */
async function lastPushed(root: string, head: string): Promise<string[]> {
  const hasOrigin = await git(root, ["for-each-ref", "--count=1", "refs/remotes/origin"])
  const walk = await git(root, ["rev-list", "--boundary", head, "--not", hasOrigin ? "--remotes=origin" : "--remotes"])
  if (!walk) return [head]
  const boundary = walk.match(/(?<=^-)\w+/gm) ?? []
  return boundary.length > 1 ? (await git(root, ["merge-base", "--independent", ...boundary])).split("\n") : boundary
}
