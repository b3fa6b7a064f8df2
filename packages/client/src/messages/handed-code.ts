import { MAX_SLICE_BYTES, type Message } from "@crosstalk/protocol"
import type { Fit } from "../git/carried-code.ts"
import { carriedCode } from "../git/carried-code.ts"
import { commitOf, failedFor, tryGit } from "../git/git.ts"
import { type Remote, remotesOf } from "../git/remotes.ts"
import { patchedTree, type ScratchGit, withScratchIndex } from "../git/scratch-index.ts"
import type { IdentityParts } from "../identity/parts.ts"
import type { PresenceParts } from "../presence/parts.ts"
import { downloadSlice } from "./transfer.ts"

/** A read waits for these calls, so none of them fetches, and none takes long. */
const WHILE_READING = { offline: true, seconds: 10 }

/** The remotes of this clone that are the sender's too. A fork has another name, but the same `upstream`. */
export function sharedRemotes(remotes: Remote[], { content }: Message): Remote[] {
  return remotes.filter(({ repo }) => repo === content.origin.repo || content.handoff?.repos?.includes(repo))
}

/** A local clone has other remotes altogether, but only the same project has the base commit. */
export async function isItsRepository(
  { workspace }: Pick<PresenceParts, "workspace">,
  message: Message,
): Promise<boolean> {
  const { repo } = await workspace.place()
  if (!repo) return false
  const base = carriedCode(message)?.base
  return (
    repo === message.content.origin.repo ||
    sharedRemotes(await remotesOf(workspace.folder), message).length > 0 ||
    (base !== undefined && (await commitOf(workspace.folder, base)) !== undefined)
  )
}

export async function sliceData(
  { connection }: Pick<IdentityParts, "connection">,
  message: Message,
  index: number | undefined,
): Promise<Buffer | undefined> {
  return index === undefined ? undefined : (await downloadSlice(connection, message, index)).data
}

/** Tries the diff without touching the repository. */
export async function fitOf(parts: Pick<PresenceParts, "connection" | "workspace">, message: Message): Promise<Fit> {
  const root = await tryGit(parts.workspace.folder, ["rev-parse", "--show-toplevel"])
  if (!root || !(await isItsRepository(parts, message))) return "other_repository"
  const { base, head, diff } = carriedCode(message) ?? {}
  if (!base && head) return "whole_history"
  if (base && !(await commitOf(root, base))) return "base_missing"
  try {
    const patch = await sliceData(parts, message, diff)
    if (!patch) return "no_changes"
    if (couldBalloon(patch)) return "untried"
    return await withScratchIndex(root, (git) => tryPatch(git, base, patch), WHILE_READING)
  } catch (error) {
    return failedFor("timeout", error) ? "untried" : "broken"
  }
}

async function tryPatch(git: ScratchGit, base: string | undefined, patch: Buffer): Promise<Fit> {
  const succeeds = (work: Promise<unknown>): Promise<boolean> =>
    work.then(
      () => true,
      (error: unknown) => (failedFor("timeout", error) ? Promise.reject(error) : false),
    )
  if (await succeeds(patchedTree(git, base, patch)))
    return (await succeeds(patchedTree(git, "HEAD", patch))) ? "applies_to_head" : "applies_to_base"
  const partial = git(["config", "--get-regexp", String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`])
  return (await succeeds(partial)) ? "untried" : "broken"
}

/** A read runs without consent, and git would inflate a binary hunk to whatever size it claims. */
function couldBalloon(patch: Buffer): boolean {
  const hunks = [...patch.toString("latin1").matchAll(/^(literal|delta) (\d+)/gm)]
  return (
    hunks.some(([, form]) => form === "delta") ||
    hunks.reduce((sum, [, , size]) => sum + Number(size), 0) > 4 * MAX_SLICE_BYTES
  )
}
