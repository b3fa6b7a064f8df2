import type { Account, AccountFolder, OnTransfer } from "@crosstalk/client"
import { checkoutOf } from "@crosstalk/client/checkouts"
import { readSettings } from "@crosstalk/client/settings"
import { agentOf } from "@crosstalk/session"
import { FOOTPRINT_TERMS } from "@crosstalk/text/overlaps"
import { callingSessions } from "./calling-session.ts"
import { accounts, chosenAccount } from "./chosen-account.ts"
import type { Terminal } from "./terminal.ts"

export async function withAccount<Value>(
  terminal: Terminal,
  work: (account: Account) => Promise<Value>,
): Promise<Value> {
  const chosen = chosenAccount(terminal.account)
  const isGuess = terminal.account === undefined && callingSessions.length === 0 && !checkoutOf(process.cwd())
  if (isGuess && accounts.all().length > 1)
    terminal.aside(`Outside a repository, this is for your account ${chosen.name}. --as ACCOUNT chooses another.`)
  return withAccountIn(chosen, terminal, work)
}

export async function withAccountIn<Value>(
  chosen: AccountFolder,
  terminal: Terminal,
  work: (account: Account) => Promise<Value>,
  onTransfer: OnTransfer = (direction, part) =>
    terminal.progress(`${direction === "up" ? "Sending" : "Fetching"} attachments: ${Math.floor(part * 100)}%`),
): Promise<Value> {
  // A command that a session runs inherits its environment, and so its send rules.
  const { session } = readSettings()
  const account = accounts.open(chosen, { session, folder: process.cwd(), onTransfer, ...agentOf(callingSessions) })
  account.on("news", (news) => terminal.news(news))
  if (account.overlaps.needsExplaining()) terminal.aside(FOOTPRINT_TERMS)
  try {
    return await work(account)
  } finally {
    await account.messages.settled()
    await account.prune()
    await account.close()
  }
}
