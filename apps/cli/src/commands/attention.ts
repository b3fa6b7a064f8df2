import { type Account, oneLine } from "@crosstalk/client"
import { showAttention } from "@crosstalk/text"
import type { Terminal } from "../terminal.ts"
import { withAccount } from "../with-account.ts"

export const muteSome = (terminal: Terminal, who: string, duration: string[]): Promise<void> =>
  changing(terminal, (account) => account.attention.mute(who, duration.join(" ")))
export const unmuteSome = (terminal: Terminal, who: string): Promise<void> =>
  changing(terminal, (account) => account.attention.unmute(who))
export const setFocus = (terminal: Terminal, duration: string[]): Promise<void> =>
  changing(terminal, (account) => account.attention.focus(duration.join(" ")))
export const setQuiet = (terminal: Terminal, hours: string[]): Promise<void> =>
  changing(terminal, (account) => account.attention.quiet(hours.join(" ")))

export function budgets(terminal: Terminal, flags: { notices?: string; exchanges?: string }): Promise<void> {
  return changing(terminal, (account) =>
    (flags.notices ?? flags.exchanges) === undefined ? account.refresh() : account.attention.setBudgets(flags),
  )
}

export function hideRepository(terminal: Terminal, off: "off" | undefined): Promise<void> {
  return withAccount(terminal, async (account) => {
    const repo = await account.attention.hide(!off)
    const effect = off
      ? "are shown to peers again"
      : "are hidden from peers, and get mail only if you have no other. `crosstalk hide off` undoes it"
    await terminal.result({ repo, hidden: !off }, `Your sessions in ${oneLine(repo)} ${effect}.`)
  })
}

/** Every change ends by showing the rules as they now stand. */
function changing(terminal: Terminal, change: (account: Account) => Promise<unknown>): Promise<void> {
  return withAccount(terminal, async (account) => {
    await change(account)
    const view = account.attention.view()
    await terminal.result(view, showAttention(view))
  })
}
