import { parseMessageId } from "../base/ids.ts"
import { type Span, spanOf } from "./diff.ts"
import { commitOf, emptyTree, gitRecords, repositoryAround } from "./git.ts"
import { workSpan } from "./outgoing-code.ts"
import { Remotes } from "./remotes.ts"
import { workplaceOf } from "./returned-work.ts"
import { uncommittedIn } from "./uncommitted.ts"

const NAMES = ["diff-tree", "-r", "-z", "--name-only", "--no-renames"]

/**
 * The checkout and the paths that a send would carry, for a dialog. It reads no file's content, so it also lists one
 * that was changed and changed back. It throws what the send would throw for a bad ref or a nested repository.
 * With `home`, the work for a `done` is also found from outside its repository.
 */
export async function previewCode(
  folder: string,
  what: { diff: string | undefined } | "handoff" | { done: string },
  home?: string,
): Promise<{ folder: string; files: string[] }> {
  const isDone = typeof what === "object" && "done" in what
  const place = isDone ? await workplaceOf(folder, parseMessageId(what.done), { home }) : undefined
  const root = isDone ? place?.root : await repositoryAround(folder)
  if (!root) return { folder, files: [] }
  const received = place?.built && (await commitOf(root, place.built.head))
  const remotes = await Remotes.of(root, received ? [received] : [])
  const isDiff = typeof what === "object" && "diff" in what
  const span = isDiff ? await spanOf(root, what.diff?.trim()) : await workSpan(remotes, { branch: place?.branch })
  const bundled = isDiff ? remotes.all.length > 0 && span.base : span.head
  const commits = bundled ? (await remotes.unpushed(bundled)).commits : []
  return { folder: root, files: await pathsOf(root, span, commits) }
}

async function pathsOf(root: string, { base, head, committedOnly }: Span, commits: string[]): Promise<string[]> {
  const input = commits.map((commit) => `${commit}\n`).join("")
  const lists = await Promise.all([
    committedOnly ? [] : uncommittedIn(root).then(({ paths }) => paths),
    head && head !== base ? gitRecords(root, [...NAMES, base ?? (await emptyTree(root)), head, "--"]) : [],
    input ? gitRecords(root, [...NAMES, "--stdin", "--root", "--no-commit-id", "-c"], { input }) : [],
  ])
  return [...new Set(lists.flat())].sort()
}
