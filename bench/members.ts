import { PassThrough } from "node:stream"
import { Account, joinRelay } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { serve } from "@crosstalk/mcp"
import { parseLink } from "@crosstalk/protocol"
import { Host } from "@crosstalk/test/mcp"
import { scratchFolder } from "@crosstalk/test/scratch"
import { SESSION_ENV } from "./stage.ts"

export type Member = Host & { close(): Promise<void> }

/** Joins the relay and a room by one link, with no notice budgets. Gives the new home. */
export async function joinRoom(typedLink: string, name: string): Promise<string> {
  const home = scratchFolder("home")
  const link = parseLink(typedLink)
  await joinRelay(home, link, async () => name)
  const account = Account.open({ home, folder: home })
  try {
    await account.peers.useLink(link, async () => {})
    await account.attention.setBudgets({ notices: "off", exchanges: "off" })
  } finally {
    await account.close()
  }
  return home
}

/** A whole MCP session with a socket of its own, but in this process: 200 processes would measure the scheduler. */
export async function openMember(home: string): Promise<Member> {
  const settings = readSettings(home, { ...SESSION_ENV, CLAUDE_PROJECT_DIR: scratchFolder("desk") })
  const [input, output] = [new PassThrough(), new PassThrough()]
  const served = serve(settings, { input, output }, new AbortController().signal)
  const host = await new Host().connect(output, input)
  await host.use("peers")
  return Object.assign(host, {
    close(): Promise<void> {
      input.end()
      return served
    },
  })
}
