import type { OnTransfer } from "@crosstalk/client"
import { Account } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { agentOf } from "@crosstalk/session"
import { FOOTPRINT_TERMS } from "@crosstalk/text/overlaps"
import { callingSessions } from "./calling-session.ts"
import type { Terminal } from "./terminal.ts"

export async function withAccount<Value>(
  terminal: Terminal,
  work: (account: Account) => Promise<Value>,
  onTransfer: OnTransfer = (direction, part) =>
    terminal.progress(`${direction === "up" ? "Sending" : "Fetching"} attachments: ${Math.floor(part * 100)}%`),
): Promise<Value> {
  // A command that a session runs inherits its environment, and so its send rules.
  const { home, session } = readSettings()
  const account = Account.open({ home, session, folder: process.cwd(), onTransfer, ...agentOf(callingSessions) })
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
