import { once } from "node:events"
import type { Account, AccountFolder } from "@crosstalk/client"
import { openInBrowser } from "@crosstalk/client/platform"
import { currentSearchPath, readSettings } from "@crosstalk/client/settings"
import { serveInbox } from "@crosstalk/inbox"
import { coveredAccounts } from "../chosen-account.ts"
import { INBOX_PAGE } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"
import { withAccountIn } from "../with-account.ts"

export function inbox(terminal: Terminal, { open }: { open: boolean }): Promise<void> {
  const serve = async (accounts: Map<string, Account>): Promise<void> => {
    const { url, oneTimeUrl, voidTicket, close } = await serveInbox(readSettings().home, accounts, INBOX_PAGE)
    try {
      const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")])
      await terminal.result({ url }, url)
      terminal.aside("That is your inbox. Whoever has the address on this machine can act as you. Ctrl-C ends it.")
      if (open)
        openInBrowser(oneTimeUrl, currentSearchPath()).catch(() => {
          voidTicket()
          terminal.aside("No browser opened. Paste the address into one.")
        })
      await stopped
    } finally {
      await close()
    }
  }
  const opened = new Map<string, Account>()
  const openRest = ([next, ...rest]: AccountFolder[]): Promise<void> => {
    if (!next) return serve(opened)
    const work = (account: Account): Promise<void> => {
      opened.set(next.name, account)
      return openRest(rest)
    }
    // The page fetches attachments, and no result follows here that would end a spinner.
    return withAccountIn(next, terminal, work, () => {})
  }
  return openRest(coveredAccounts(terminal.account))
}
