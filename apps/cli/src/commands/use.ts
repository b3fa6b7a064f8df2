import type { AccountFolder } from "@crosstalk/client"
import { accounts } from "../chosen-account.ts"
import type { Terminal } from "../terminal.ts"
import { withAccountIn } from "../with-account.ts"

export async function use(terminal: Terminal, typed: string | undefined): Promise<void> {
  if (typed === undefined) return list(terminal)
  const chosen = accounts.named(typed)
  const before = await accounts.bind(process.cwd(), chosen)
  if (before)
    await withAccountIn(before, terminal, (account) => account.refresh()).catch((error: Error) => {
      terminal.explain(error)
      terminal.aside(`What ${before.name} still shows of this repository is taken down when it next connects.`)
    })
  const { handle, relay } = described(chosen)
  await terminal.result(
    { account: chosen.name, handle, relay },
    `This repository and its worktrees are on ${chosen.name}: you are ${handle} on ${relay}. Open sessions follow.`,
  )
}

async function list(terminal: Terminal): Promise<void> {
  const here = accounts.at(process.cwd())
  const all = accounts.all().map(described)
  const lines = all.map(
    ({ account, handle, relay }) => `${account === here.name ? "*" : " "} ${account}: ${handle} on ${relay}`,
  )
  await terminal.result({ ...described(here), accounts: all }, lines.join("\n"))
}

function described(chosen: AccountFolder): { account: string; handle: string; relay: string } {
  const { handle, relay } = accounts.open(chosen, { folder: process.cwd() })
  return { account: chosen.name, handle, relay }
}
