import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { badInput, type Message } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { commitOf, git, repositoryAround, tryGit } from "../git.ts"
import { withScratchIndex } from "../slices/scratch-index.ts"
import { downloadSlice } from "../slices/transfer.ts"
import type { Fence } from "../text/fence.ts"
import { settingsChange } from "./agent-settings.ts"
import { answer, requireOpenTo } from "./answer.ts"
import { handedPatch, isItsRepository, patchedTree } from "./handed-code.ts"

const IN_FULL = ["-c", "core.sparseCheckout=false"]

export interface Taking {
  folder?: string
  fence: Fence
  /** Shown any change to the agent's settings, gets the human's yes, or throws. */
  consent(from: string, settingsPatch: string): Promise<unknown>
}

export interface Taken {
  id: string
  branch: string
  /** Undefined if it was built earlier and its worktree has since been removed. */
  worktree: string | undefined
  builtBefore: boolean
}

/** Builds a handoff in a new worktree, then accepts it. The branch is made last, so it marks a finished build. */
export async function take(client: Client, typedId: string, { folder, fence, consent }: Taking): Promise<Taken> {
  const letter = await client.inbox.get(typedId)
  const { id, kind, content } = letter.message
  if (kind !== "handoff") throw badInput("That message is not a handoff.")
  const ours =
    letter.item?.taker === client.contacts.me.id &&
    letter.item.state !== "declined" &&
    letter.item.state !== "withdrawn"
  if (!ours) requireOpenTo(client, letter, "accept")
  if (!content.origin.repo || !(content.handoff?.base || content.handoff?.head)) {
    throw badInput(`That handoff has no code to build. To accept it: crosstalk answer ${id} --outcome accept`)
  }
  const root = await repositoryAround(client.workspace.folder)
  if (!root || !(await isItsRepository(client, letter.message))) {
    throw badInput(
      `That handoff is for another repository. Run this in a clone of:\n${fence.quote(content.origin.repo)}`,
    )
  }

  const branch = `handoff/${id}`
  const builtBefore = (await commitOf(root, `refs/heads/${branch}`)) !== undefined
  if (!builtBefore) {
    const worktree = resolve(client.workspace.folder, folder ?? `${root}-${id.slice(0, 8)}`)
    if (existsSync(worktree))
      throw badInput(`${worktree} is in the way. Remove it, or choose another folder with --into.`)
    // git's complaints quote the sender's file names.
    const notBuilt = (error: Error): never => {
      throw badInput(`It could not be built, and was not accepted:\n${fence.quote(error.message)}`)
    }
    const head = await fetchCommits(client, root, letter.message)
    const patch = await handedPatch(client, letter.message)
    const tree = await withScratchIndex(root, (scratch) => patchedTree(scratch, content.handoff?.base, patch), {
      keepObjects: true,
    }).catch(notBuilt)
    // The commits count too: a checkout or a stash would bring back what the uncommitted work hides.
    await consent(letter.from, await settingsChange(root, [tree, head]).catch(notBuilt))
    await buildWorktree(root, worktree, branch, head, tree).catch(notBuilt)
  } else if (!ours) {
    await consent(letter.from, "")
  }
  const worktree = await git(root, ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`])
  if (!ours) {
    await answer(client, { messageId: id, outcome: "accept", consent: async () => {} }).catch((error: Error) => {
      throw badInput(`It is built in ${worktree}, but was not accepted. ${error.message}`)
    })
  }
  return { id, branch, worktree: existsSync(worktree) ? worktree : undefined, builtBefore }
}

/** Puts the sender's commits in the repository, where nothing refers to them yet. Gives the last. */
async function fetchCommits(client: Client, root: string, message: Message): Promise<string> {
  const { base, head = base as string } = message.content.handoff ?? {}
  const bundleIndex = message.content.slices?.findIndex(({ kind }) => kind === "commits") ?? -1
  const bundle = bundleIndex < 0 ? undefined : (await downloadSlice(client.uplink, message, bundleIndex)).data
  const complete = async (): Promise<boolean> =>
    (!bundle || (await unbundle(root, bundle))) &&
    !!(await commitOf(root, head)) &&
    (!base || !!(await commitOf(root, base)))
  // A shallow or single-branch clone gets the base only by asking for it.
  for (const wanted of [["--all"], ["origin", base ?? head]]) {
    if (await complete()) return head
    await tryGit(root, ["fetch", "--quiet", ...wanted])
  }
  if (await complete()) return head
  throw badInput(
    `This clone lacks the commit that the handoff builds on (${(base ?? head).slice(0, 10)}), and git fetch did not bring it. Fetch it, or ask the sender to push it.`,
  )
}

async function unbundle(root: string, bundle: Buffer): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), "crosstalk-"))
  try {
    writeFileSync(join(folder, "commits"), bundle)
    return (await tryGit(root, ["bundle", "unbundle", join(folder, "commits")])) !== undefined
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

async function buildWorktree(
  root: string,
  worktree: string,
  branch: string,
  head: string,
  tree: string,
): Promise<void> {
  // In full, or work outside the receiver's sparse checkout would be dropped. A folder deleted by hand needs --force.
  await git(root, [...IN_FULL, "worktree", "add", "--quiet", "--force", "--detach", worktree, head])
  try {
    await git(worktree, [...IN_FULL, "read-tree", "--reset", "-u", tree])
    // What was uncommitted for the sender is uncommitted here. A submodule's new commit exists only in the index.
    const entries = (await git(worktree, ["ls-files", "--stage", "-z"])).split("\0")
    const submodules = entries.filter((entry) => entry.startsWith("160000 ")).map((entry) => `${entry}\0`)
    await git(worktree, [...IN_FULL, "reset", "--quiet"])
    await git(worktree, ["update-index", "-z", "--index-info"], { input: submodules.join("") })
    await git(worktree, [...IN_FULL, "checkout", "--quiet", "-b", branch])
  } catch (error) {
    await tryGit(root, ["worktree", "remove", "--force", worktree])
    throw error
  }
}
