/** A command that an agent runs in its shell is part of that agent's turn, as the same tool call would be. */
import type { Account, ReceivedMessage } from "@crosstalk/client"
import { checkoutOf } from "@crosstalk/client/checkouts"
import { requireWritable } from "@crosstalk/client/disk"
import { readSettings } from "@crosstalk/client/settings"
import { failure } from "@crosstalk/protocol"
import { gistOf, namedFolder, recordEdits, recordShown, requireNoDoubt, TurnRules } from "@crosstalk/session"
import { findEndpoints, Journal, runFolder } from "@crosstalk/session/turn"

const { home, host, shellOf, endpointKeys } = readSettings()

/** A model can give its shell a terminal, but that shell still has its host's variables. */
export const isAgentShell = !!(shellOf || host.entrypoint || endpointKeys.length > 0)

/** Empty in a person's own terminal. */
export const callingSessions = [...(shellOf ? Journal.allIn(runFolder(home, shellOf)) : []), ...bridgedSessions()]

/** Of several that it could be, it is taken to be each that is at work. */
function bridgedSessions(): Journal[] {
  if (endpointKeys.length === 0) return []
  return findEndpoints(home, (key) => endpointKeys.some((start) => key.startsWith(start)))
    .flatMap(({ journal }) => Journal.allIn(journal))
    .filter(({ state }) => state.state !== "idle")
}

/** For a command that prints a secret. */
export function requireOwnTerminal(secret: string): void {
  if (isAgentShell)
    throw failure(
      "not_agreed",
      `Nothing was made: a model would see ${secret}. The user runs this in their own terminal.`,
    )
}

export function isUnattended(): boolean {
  return callingSessions.some(({ state }) => state.startedBy !== "human")
}

/** Call it before any of the message's words are written. */
export function showing(account: Account, received: ReceivedMessage): void {
  if ((shellOf || callingSessions.length > 0) && gistOf(account, received).speakers.length > 0) requireJournal()
  for (const journal of callingSessions) recordShown(journal, account, [received])
}

/** Only the journal tells the session that another person's words have reached its model, and turns the guard on. */
function requireJournal(): void {
  try {
    requireWritable(home)
  } catch (cause) {
    const problem = "Not shown, since this session could not be told of it. Use the crosstalk_read tool instead."
    throw failure("file_failed", problem, { cause })
  }
}

export function isKeptOut(account: Account, received: ReceivedMessage): boolean {
  return callingSessions.some(({ state }) => new TurnRules(state, account).keepsOut(gistOf(account, received)))
}

/** The checkout that a command reads. An agent that has changed folder for the command has said which it means. */
export function folderFor(account: Account, typed: string | undefined, readsCheckout: boolean): string {
  const cwd = process.cwd()
  if (typed) return namedFolder(cwd, typed)
  for (const { state } of readsCheckout ? callingSessions : [])
    if (checkoutOf(state.folder ?? cwd) === checkoutOf(cwd)) requireNoDoubt(state, account.home, cwd, "--folder")
  return cwd
}

export function builtWorktree(worktree: string): void {
  for (const journal of callingSessions) recordEdits(journal, journal.state.folder ?? process.cwd(), [worktree])
}

/**
 * A terminal reports no edits, so if a taken handoff has an open worktree, the user must say which checkout they mean.
 */
export function requireNoOpenHandoff(account: Account): void {
  if (callingSessions.length === 0)
    requireNoDoubt({ edits: [], hooked: false }, account.home, process.cwd(), "--folder")
}
