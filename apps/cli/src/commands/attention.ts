import { attentionOf, type Client, focus, hide, mute, oneLine, quiet, setBudgets, unmute } from "@crosstalk/client"
import { showAttention } from "@crosstalk/text"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

export const muteSome = (terminal: Terminal, who: string, duration: string[]): Promise<void> =>
  changing(terminal, (client) => mute(client, who, duration.join(" ")))
export const unmuteSome = (terminal: Terminal, who: string): Promise<void> =>
  changing(terminal, (client) => unmute(client, who))
export const setFocus = (terminal: Terminal, duration: string[]): Promise<void> =>
  changing(terminal, (client) => focus(client, duration.join(" ")))
export const setQuiet = (terminal: Terminal, hours: string[]): Promise<void> =>
  changing(terminal, (client) => quiet(client, hours.join(" ")))

export function budgets(terminal: Terminal, flags: { notices?: string; exchanges?: string }): Promise<void> {
  return changing(terminal, (client) =>
    (flags.notices ?? flags.exchanges) === undefined ? client.connection.connect() : setBudgets(client, flags),
  )
}

export function hideRepository(terminal: Terminal, off: "off" | undefined): Promise<void> {
  return withClient(terminal, async (client) => {
    const repo = await hide(client, !off)
    const effect = off
      ? "are shown to peers again"
      : "are hidden from peers, and get mail only if you have no other. `crosstalk hide off` undoes it"
    await terminal.result({ repo, hidden: !off }, `Your sessions in ${oneLine(repo)} ${effect}.`)
  })
}

/** Every change ends by showing the rules as they now stand. */
function changing(terminal: Terminal, change: (client: Client) => Promise<unknown>): Promise<void> {
  return withClient(terminal, async (client) => {
    await change(client)
    const view = attentionOf(client)
    await terminal.result(view, showAttention(view))
  })
}
