import { MAX_SLICE_BYTES, type Message } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { commitOf, tryGit } from "../git.ts"
import { type ScratchGit, withScratchIndex } from "../slices/scratch-index.ts"
import { downloadSlice } from "../slices/transfer.ts"

export type Fit =
  | "other_repository"
  | "base_missing"
  | "no_changes"
  | "applies_to_head"
  | "applies_to_base"
  | "whole_history"
  | "untried"
  | "broken"

/** A fork or a local clone has another remote, but only the same project has the base commit. */
export async function isItsRepository({ workspace }: Client, { content }: Message): Promise<boolean> {
  const { repo } = await workspace.place()
  if (!repo) return false
  const base = content.handoff?.base
  return repo === content.origin.repo || (base !== undefined && (await commitOf(workspace.folder, base)) !== undefined)
}

export async function handedPatch({ uplink }: Client, message: Message): Promise<Buffer | undefined> {
  const index = message.content.handoff?.diff
  return index === undefined ? undefined : (await downloadSlice(uplink, message, index)).data
}

/** The tree that `patch` makes of `base`, or of nothing. */
export async function patchedTree(
  git: ScratchGit,
  base: string | undefined,
  patch: Buffer | undefined,
): Promise<string> {
  await git(["read-tree", base ?? "--empty"])
  if (patch) await git(["apply", "--cached", "--whitespace=nowarn"], { input: patch })
  return String(await git(["write-tree"])).trim()
}

/** Tries the diff without touching the repository. */
export async function fitOf(client: Client, message: Message): Promise<Fit> {
  const root = await tryGit(client.workspace.folder, ["rev-parse", "--show-toplevel"])
  if (!root || !(await isItsRepository(client, message))) return "other_repository"
  const base = message.content.handoff?.base
  if (!base && message.content.handoff?.head) return "whole_history"
  if (base && !(await commitOf(root, base))) return "base_missing"
  try {
    const patch = await handedPatch(client, message)
    if (!patch) return "no_changes"
    if (couldBalloon(patch)) return "untried"
    return await withScratchIndex(root, async (git) => {
      await patchedTree(git, base, patch)
      return patchedTree(git, "HEAD", patch).then(
        () => "applies_to_head" as const,
        () => "applies_to_base" as const,
      )
    })
  } catch {
    return "broken"
  }
}

/** A read needs nobody's yes, and git would inflate a binary hunk to whatever size it claims. */
function couldBalloon(patch: Buffer): boolean {
  const hunks = [...patch.toString("latin1").matchAll(/^(literal|delta) (\d+)/gm)]
  return (
    hunks.some(([, form]) => form === "delta") ||
    hunks.reduce((sum, [, , size]) => sum + Number(size), 0) > 4 * MAX_SLICE_BYTES
  )
}
