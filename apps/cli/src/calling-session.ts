/** A command that an agent runs in its shell is part of that agent's turn, as the same tool call would be. */
import type { Client, Letter } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { gistOf, recordShown, TurnRules } from "@crosstalk/session"
import { Journal, runFolder } from "@crosstalk/session/turn"

const { home, shellOf } = readSettings()

/** Empty in a person's own terminal. */
export const callingSessions = shellOf ? Journal.allIn(runFolder(home, shellOf)) : []

export function isUnattended(): boolean {
  return callingSessions.some(({ state }) => state.startedBy !== "human")
}

/** Call it before any of the letter's words are written. */
export function showing(client: Client, letter: Letter): void {
  for (const journal of callingSessions) recordShown(journal, client, [letter])
}

export function isKeptOut(client: Client, letter: Letter): boolean {
  return callingSessions.some(({ state }) => new TurnRules(state, client).keepsOut(gistOf(client, letter)))
}
