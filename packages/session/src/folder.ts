/**
 * Which checkout a session's call refers to: the one that the session is in, unless its recent edits were in another.
 */
import { existsSync } from "node:fs"
import { homedir } from "node:os"
import { resolve, sep } from "node:path"
import { openHandoffWorktrees } from "@crosstalk/client"
import { areWorktreesOfOneRepository, checkoutOf } from "@crosstalk/client/checkouts"
import { badInput } from "@crosstalk/protocol"
import type { Journal } from "./turn/journal.ts"
import type { TurnState } from "./turn/state.ts"

const EDITS_KEPT = 20

/** The session's folder changes only when `cwd` is in a different checkout from `start`. */
export function folderAt(start: string, cwd: string): string {
  const checkout = checkoutOf(cwd)
  return checkout && checkout !== checkoutOf(start) ? checkout : start
}

export function recordMove(journal: Journal, folder: string): void {
  if (journal.state.folder !== folder) journal.record({ type: "changed", to: { folder, justMoved: true } })
}

/**
 * `written` are files that a call writes. `named` are paths in a command, and count only if they are in another
 * worktree.
 */
export function recordEdits(journal: Journal, folder: string, written: string[], named: string[] = []): void {
  const here = checkoutOf(folder)
  const isSibling = (checkout: string): boolean =>
    !!here && checkout !== here && areWorktreesOfOneRepository(checkout, here)
  // A host writes its notes and plans to dot folders in the user's home, which some people keep in git.
  const isNotes = (checkout: string): boolean => `${checkout}${sep}.`.startsWith(`${homedir()}${sep}.`)
  const checkoutsOf = (paths: string[]): string[] => [...new Set(paths.flatMap((path) => checkoutOf(path) ?? []))]
  const edited = [
    ...checkoutsOf(written).filter((each) => each === here || isSibling(each) || !isNotes(each)),
    ...checkoutsOf(named).filter(isSibling),
  ]
  if (edited.length === 0) return
  const { edits, justMoved } = journal.state
  journal.record({
    type: "changed",
    to: { edits: [...(justMoved ? [] : edits), ...edited].slice(-EDITS_KEPT), justMoved: false },
  })
}

/** A `folder` as it was typed, which must be a worktree of the repository that the session is in. */
export function namedFolder(folder: string, typed: string): string {
  const path = resolve(
    folder,
    typed.trim().replace(/^~(?=[/\\])/, () => homedir()),
  )
  if (!existsSync(path)) throw badInput(`Nothing was done: the folder ${path} does not exist.`)
  const [here, there] = [checkoutOf(folder), checkoutOf(path)]
  if (path === folder || (here && there && areWorktreesOfOneRepository(here, there))) return path
  throw badInput(`Nothing was done: ${path} is no worktree of the repository in ${folder}. Send from a session there.`)
}

/** Throws if reading `folder` could send the wrong checkout. `option` is what the caller passes to settle that. */
export function requireNoDoubt(
  { edits, hooked }: Pick<TurnState, "edits" | "hooked">,
  home: string,
  folder: string,
  option: string,
): void {
  const here = checkoutOf(folder)
  if (!here) return
  // A host with no hooks reports no edits, and a handoff that was taken is where they most likely are.
  const open = hooked ? [] : openHandoffWorktrees(home, here)
  const taken = open.includes(here) ? [] : open
  const elsewhere = [...new Set([...edits, ...taken])].filter(
    (checkout) =>
      checkout !== here &&
      existsSync(checkout) &&
      (areWorktreesOfOneRepository(checkout, here) || !edits.includes(here)),
  )
  if (elsewhere.length === 0) return
  throw badInput(
    `Nothing was done: this session is in ${here}, but ${hooked ? "has lately edited" : "a handoff was built in"} ${elsewhere.join(" and ")}. Pass ${option} to say which checkout you mean.`,
  )
}
