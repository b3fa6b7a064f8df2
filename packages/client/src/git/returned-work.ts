import { existsSync } from "node:fs"
import { badInput, type Message } from "@crosstalk/protocol"
import { commitOf, repositoryAround, repositoryRoot, worktreesOf } from "./git.ts"
import { type Code, codeOf, type DiffRequest, workSpan } from "./outgoing-code.ts"
import { Remotes } from "./remotes.ts"
import { type Built, handoffBranch, rememberedRepository, takenWorktree } from "./taken-worktrees.ts"

/** Where the work on a handoff is. */
export interface Workplace {
  root: string
  built?: Built
  /** Set if the worktree is gone, and only this branch is left of it. */
  branch?: string
}

interface Choice {
  here: string
  /** The caller named the folder `here`, so its work is sent even if `take` built a worktree elsewhere. */
  named: boolean
  diff: DiffRequest | undefined
}

/** The code that a `done` carries. Undefined if nothing was built, or nothing was changed in it. */
export async function returnedWork(
  home: string,
  handoff: Message,
  { here, named, diff }: Choice,
): Promise<(Code & { folder: string }) | undefined> {
  const taken = named ? undefined : await workplaceOf(here, handoff.id, { home, diffAsked: !!diff })
  const place = taken ?? (named || diff ? { root: await repositoryRoot(here, "A diff") } : undefined)
  if (!place) return undefined
  const { root, built, branch }: Workplace = place
  const { base, head = base } = handoff.content.handoff ?? {}
  const received = head && (await commitOf(root, head))
  const remotes = await Remotes.of(root, received ? [received] : [])
  const span = await workSpan(remotes, { ref: diff?.ref, branch })
  const code = await codeOf(remotes, { ...span, receivedTree: built?.tree })
  if (!taken && diff && code.attachments.length === 0)
    throw badInput(`Not sent: ${root} holds no unpushed work. Answer from where the work is, or leave out the diff.`)
  const sameFiles = built ? code.tree === built.tree : code.handoff.diff === undefined
  if (!diff && span.head === received && sameFiles) return undefined
  return { ...code, folder: root }
}

/** Looks in the repository around `folder`, then in the one where this machine took the handoff. */
export async function workplaceOf(
  folder: string,
  id: string,
  { home, diffAsked }: { home?: string; diffAsked?: boolean },
): Promise<Workplace | undefined> {
  const branch = handoffBranch(id)
  const roots = [await repositoryAround(folder), home && rememberedRepository(home, id)].filter(
    (root): root is string => !!root && existsSync(root),
  )
  for (const root of roots) {
    const worktree = await takenWorktree(root, branch)
    if (worktree) return { root: worktree.folder, built: worktree.built }
  }
  for (const root of diffAsked ? [] : roots) {
    if (!(await commitOf(root, `refs/heads/${branch}`))) continue
    const [main, ...linked] = await worktreesOf(root)
    const holder = [main, ...linked].find((each) => each?.branch === branch && existsSync(each.folder))
    if (!holder) return { root: main?.folder ?? root, branch }
    throw badInput(
      `Not sent: ${branch} is checked out in ${holder.folder}, which may hold other work too. To send all the work there, answer from it with --diff, or name it as the folder. To send no code, use --no-diff.`,
    )
  }
  return undefined
}
