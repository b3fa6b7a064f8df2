import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { devNull, tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { badInput, type Message } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { commitOf, emptyTree, git, tryGit } from "../git.ts"
import { withScratchIndex } from "../slices/scratch-index.ts"
import { downloadSlice } from "../slices/transfer.ts"
import type { Fence } from "../text/fence.ts"
import { answer, requireOpenTo } from "./answer.ts"
import { handedPatch, isItsRepository, patchedTree } from "./handed-code.ts"

/** What Claude Code obeys or runs as soon as it is opened in a folder. */
const AGENT_SETTINGS = [".claude", ".claude/**", ".mcp.json", "CLAUDE.md", "CLAUDE.local.md"].map(
  (glob) => `:(glob,icase)**/${glob}`,
)
/** A project can keep its hooks in its tree, and the tree here is the sender's. */
const NO_HOOKS = ["-c", `core.hooksPath=${devNull}`]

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
  const root = await tryGit(client.workspace.folder, ["rev-parse", "--show-toplevel"])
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
    const { head, tree, settingsPatch } = await fetchWork(client, root, letter.message)
    await consent(letter.from, settingsPatch)
    await buildWorktree(root, worktree, branch, head, tree)
  } else if (!ours) {
    await consent(letter.from, "")
  }
  const worktree = await git(root, ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`])
  if (!ours) {
    await answer(client, { messageId: id, outcome: "accept", consent: async () => {} }).catch((error: Error) => {
      throw badInput(`It is built in ${worktree}, but was not accepted. ${error.message}`)
    })
  }
  return { id, branch, worktree: worktree || undefined, builtBefore }
}

/** Puts the sender's objects in the repository, where nothing refers to them yet. */
async function fetchWork(
  client: Client,
  root: string,
  message: Message,
): Promise<{ head: string; tree: string; settingsPatch: string }> {
  const { base, head = base as string } = message.content.handoff ?? {}
  const bundleIndex = message.content.slices?.findIndex(({ kind }) => kind === "commits") ?? -1
  const bundle = bundleIndex < 0 ? undefined : (await downloadSlice(client.uplink, message, bundleIndex)).data
  const complete = async (): Promise<boolean> =>
    (!bundle || (await unbundle(root, bundle))) &&
    !!(await commitOf(root, head)) &&
    (!base || !!(await commitOf(root, base)))
  if (!(await complete())) {
    await tryGit(root, ["fetch", "--quiet", "--all"])
    if (!(await complete())) {
      throw badInput(
        `This clone lacks the commit that the handoff builds on (${(base ?? head).slice(0, 10)}), and git fetch did not bring it. Fetch it, or ask the sender to push it.`,
      )
    }
  }
  const patch = await handedPatch(client, message)
  const tree = await withScratchIndex(root, (scratch) => patchedTree(scratch, base, patch), { keepObjects: true })
  const settingsBetween = (from: string, to: string): Promise<string> =>
    git(root, ["diff-tree", "-r", "-p", "--text", "--no-renames", from, to, "--", ...AGENT_SETTINGS])
  // The commits count too: a checkout or a stash would bring back what the uncommitted work hides.
  const start = base ?? (await emptyTree(root))
  const patches = new Set([await settingsBetween(start, tree), await settingsBetween(start, head)])
  return { head, tree, settingsPatch: [...patches].filter(Boolean).join("\n") }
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
  await git(root, [...NO_HOOKS, "worktree", "add", "--quiet", "--detach", worktree, head])
  try {
    await git(worktree, [...NO_HOOKS, "read-tree", "--reset", "-u", tree])
    // What was uncommitted for the sender is uncommitted here.
    await git(worktree, [...NO_HOOKS, "reset", "--quiet"])
    await git(worktree, [...NO_HOOKS, "checkout", "--quiet", "-b", branch])
  } catch (error) {
    await tryGit(root, ["worktree", "remove", "--force", worktree])
    throw error
  }
}
