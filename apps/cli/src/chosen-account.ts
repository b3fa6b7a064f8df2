import { type AccountFolder, Accounts } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { badInput } from "@crosstalk/protocol"
import { callingSessions } from "./calling-session.ts"

export const accounts = new Accounts(readSettings().home)

/**
 * The account that `--as` names, or else the folder's. In an agent's shell it is the session's and no other, so that no
 * command carries one team's mail or work to another.
 */
export function chosenAccount(typed: string | undefined): AccountFolder {
  const cwd = process.cwd()
  const ofSessions = callingSessions.flatMap(({ state }) => (state.start ? accounts.at(state.start) : []))
  const chosen = typed === undefined ? (ofSessions[0] ?? accounts.at(cwd)) : accounts.named(typed)
  for (const own of ofSessions) {
    const other = own.home === chosen.home ? accounts.otherAccountAt(own, cwd) : chosen.name
    if (other)
      throw badInput(
        `Nothing was done: this session is on the account ${own.name}, and cannot act for ${other}. Your user can run this in a terminal.`,
      )
  }
  return chosen
}

/** For a command that covers all accounts, from this folder's, unless `--as` names one or an agent runs it. */
export function coveredAccounts(typed: string | undefined): [AccountFolder, ...AccountFolder[]] {
  if (typed !== undefined || callingSessions.length > 0) return [chosenAccount(typed)]
  const isHere = (account: AccountFolder): number => Number(!accounts.otherAccountAt(account, process.cwd()))
  const [first = accounts.at(process.cwd()), ...others] = accounts.all().sort((a, b) => isHere(b) - isHere(a))
  return [first, ...others]
}

/** What to add to a command, so that it means this account from any folder. */
export function optionFor({ name, home }: AccountFolder): string {
  return home === readSettings().home ? "" : ` --as ${name}`
}

/** For an account that has just been joined. Only the first needs no binding. */
export function howToUse(account: AccountFolder): string[] {
  if (!optionFor(account)) return []
  const { name } = account
  return [
    `That is your account ${name}. In each repository of that team, before you work there, run: crosstalk use ${name}`,
  ]
}
