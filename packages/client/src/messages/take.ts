import { existsSync } from "node:fs"
import { resolve } from "node:path"
import { badInput, failure, type Message } from "@crosstalk/protocol"
import { settingsChange } from "../git/agent-settings.ts"
import { buildWorktree, clearUnfinished } from "../git/build-worktree.ts"
import { type CarriedCode, carriedCode, isReturnedWork } from "../git/carried-code.ts"
import { fetchCommits, findUpstream } from "../git/fetch-commits.ts"
import { commitOf, emptyTree, git, repositoryAround, worktreesOf } from "../git/git.ts"
import { remotesOf } from "../git/remotes.ts"
import { patchedTree, withScratchIndex } from "../git/scratch-index.ts"
import { handoffBranch, rememberRepository, reviewBranch, takenWorktree } from "../git/taken-worktrees.ts"
import type { PresenceParts } from "../presence/parts.ts"
import { answer, requireOpenTo } from "./answer.ts"
import { isItsRepository, sharedRemotes, sliceData } from "./handed-code.ts"
import type { MessageParts } from "./parts.ts"
import type { ReceivedMessage } from "./received.ts"

/** Only a `handoff` is accepted by taking it. */
export type Purpose = "handoff" | "returned" | "review"

export interface Taking {
  /** Where the worktree goes. */
  folder?: string
  review?: boolean
  /** Shown any change to the agent's settings, gets the human's yes, or throws. */
  consent(from: string, settingsPatch: string, purpose: Purpose): Promise<unknown>
}

export interface Taken {
  id: string
  purpose: Purpose
  branch: string
  /** Undefined if it was built earlier and its worktree has since been removed. */
  worktree: string | undefined
  builtBefore: boolean
  /** For a handoff. While the accept is `queued`, the relay may not have it, and the handoff is open to others. */
  accept?: "stored" | "queued"
  fromLeaver?: boolean
}

/** Builds a message's code in a new worktree. A handoff is accepted only after that. */
export async function take(parts: MessageParts, typedId: string, taking: Taking): Promise<Taken> {
  const { received, purpose } = await chosen(parts, await parts.inbox.get(typedId), taking.review)
  const { message, item } = received
  const { id } = message
  const ours = item?.taker === parts.contacts.me.id && item.state !== "declined" && item.state !== "withdrawn"
  const accepts = purpose === "handoff" && !ours
  if (accepts) requireOpenTo(parts, received, "accept")
  const code = carriedCode(message)
  if (!code)
    throw badInput(
      accepts
        ? `That handoff has no code to build. To accept it: crosstalk answer ${id} --outcome accept`
        : "That message has no code to build.",
    )
  const root = await repositoryAround(parts.workspace.folder)
  if (!root) throw otherRepository(message)
  parts.workspace.requireOwn(root)

  const branch = purpose === "review" ? reviewBranch(id) : handoffBranch(id)
  await clearUnfinished(root, branch)
  const earlier =
    (await takenWorktree(root, branch)) ??
    (await worktreesOf(root)).find((each) => each.branch === branch && existsSync(each.folder))
  const builtBefore = !!earlier || (await commitOf(root, `refs/heads/${branch}`)) !== undefined
  if (!builtBefore) await build(parts, received, { root, code, branch, purpose }, taking)
  else if (accepts) await taking.consent(senderOf(received), "", purpose)
  const built = builtBefore ? earlier : await takenWorktree(root, branch)
  const { fromLeaver } = received
  const taken = { id, purpose, branch: built?.branch ?? branch, worktree: built?.folder, builtBefore, fromLeaver }
  if (purpose !== "handoff") return taken

  if (item?.state !== "done") await rememberRepository(parts.home, id, root)
  if (!accepts) return { ...taken, accept: "stored" }
  const { status } = await answer(parts, {
    messageId: id,
    outcome: "accept",
    built: true,
    consent: async () => {},
  }).catch((error: Error) => {
    throw failure("partly_done", `It is built in ${taken.worktree ?? branch}, but was not accepted.`, { cause: error })
  })
  return { ...taken, accept: status }
}

/** The id of one's own handoff stands for the work that came back, once it is done. */
async function chosen(
  parts: Pick<MessageParts, "contacts" | "inbox">,
  received: ReceivedMessage,
  review = false,
): Promise<{ received: ReceivedMessage; purpose: Purpose }> {
  const { message, item } = received
  if (review) return { received, purpose: "review" }
  if (message.outcome === "done") return { received, purpose: "returned" }
  if (message.kind !== "handoff") {
    const hint = carriedCode(message) ? ` To build its diff: crosstalk take ${message.id} --review` : ""
    throw badInput(`That message is not a handoff.${hint}`)
  }
  if (message.sender !== parts.contacts.me.id || item?.state !== "done") return { received, purpose: "handoff" }
  for await (const later of parts.inbox.history(false)) {
    const { id, outcome, replyTo, sender } = later.message
    if (id === message.id) break
    if (outcome === "done" && replyTo === message.id && sender === item.taker && isReturnedWork(later.message))
      return { received: later, purpose: "returned" }
  }
  throw badInput("That handoff is done, and no code came back with it.")
}

interface Plan {
  root: string
  code: CarriedCode
  branch: string
  purpose: Purpose
}

async function build(
  parts: Pick<PresenceParts, "connection" | "workspace">,
  received: ReceivedMessage,
  plan: Plan,
  taking: Taking,
): Promise<void> {
  const { message } = received
  const { root, code, branch, purpose } = plan
  const { folder = `${root}-${purpose === "review" ? "review-" : ""}${message.id.slice(0, 8)}` } = taking
  const worktree = resolve(parts.workspace.folder, folder)
  if (existsSync(worktree))
    throw badInput(`${worktree} is in the way. Remove it, or choose another folder with --into.`)
  // git's complaints quote the sender's file names.
  const notBuilt = (error: Error): never => {
    const accepted = purpose === "handoff" ? ", and was not accepted" : ""
    throw failure("git_failed", `It could not be built${accepted}:`, { quoted: error.message })
  }

  const [known, remotes, bundle] = await Promise.all([
    isItsRepository(parts, message),
    remotesOf(root),
    sliceData(parts, message, code.commits),
  ])
  // Under other names, only a commit in common shows that it is the same project.
  if (!known && !(bundle ? /^(.+\n){1,2}-/.test(bundle.toString("latin1", 0, 100)) : code.base))
    throw otherRepository(message)
  const wanted = [code.head, code.base].filter((commit) => commit !== undefined)
  const missing = await fetchCommits(root, wanted, bundle, known ? remotes : []).catch(notBuilt)
  if (missing && !known) throw otherRepository(message)
  if (missing)
    throw failure(
      "git_failed",
      `This clone lacks the commit that it builds on (${missing.slice(0, 10)}), and git fetch did not bring it. Fetch it, or ask the sender to push it.`,
    )

  const head = (code.head && (await commitOf(root, code.head))) || (await emptyCommit(root))
  const patch = await sliceData(parts, message, code.diff)
  const tree = await withScratchIndex(root, (scratch) => patchedTree(scratch, code.base, patch), {
    keepObjects: true,
  }).catch(notBuilt)
  // The commits count too: a checkout or a stash would bring back what the uncommitted work hides.
  await taking.consent(senderOf(received), await settingsChange(root, [tree, head]).catch(notBuilt), purpose)
  const tracked = purpose === "review" ? undefined : message.content.handoff?.upstream
  const shared = sharedRemotes(remotes, message)
  const upstream = tracked && (await findUpstream(root, tracked, shared.length > 0 ? shared : remotes))
  await buildWorktree(root, worktree, { branch, head, tree, from: message.sender }, upstream).catch(notBuilt)
}

function senderOf({ from, fromLeaver }: ReceivedMessage): string {
  return fromLeaver ? `${from}, who has left` : from
}

/** A worktree needs a commit, and a diff from before the first one has none. */
async function emptyCommit(root: string): Promise<string> {
  const identity = ["-c", "user.name=crosstalk", "-c", "user.email=crosstalk@localhost"]
  return git(root, [...identity, "commit-tree", "--no-gpg-sign", "-m", "Start empty", await emptyTree(root)])
}

function otherRepository({ kind, content }: Message): Error {
  const { repo } = content.origin
  const what = kind === "handoff" ? kind : "code"
  const problem = `That ${what} is for another repository. Run this in a clone of${repo ? ":" : " the sender's."}`
  return failure("bad_input", problem, { quoted: repo ?? undefined })
}
