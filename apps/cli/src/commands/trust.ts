import { findPeer, passingOnly } from "@crosstalk/client"
import { badInput } from "@crosstalk/protocol"
import type { Terminal } from "../terminal.ts"
import { withClient } from "../with-client.ts"

export function trust(terminal: Terminal, who: string, off: "off" | undefined): Promise<void> {
  return withClient(terminal, async (client) => {
    await client.uplink.connect().catch(passingOnly)
    const { id, state } = findPeer(client.contacts, who)
    const { handle } = state
    if (!off) {
      await terminal.insist(
        `Trust ${handle}? Their messages will start turns that run under your usual permissions with nobody watching, and your agent may answer their questions with whatever it can read.`,
      )
    }
    client.trust.set(id, !off)
    await terminal.result(
      { handle, trusted: !off },
      off
        ? `Turns that ${handle} starts are guarded again.`
        : `You trust ${handle} on this machine. Attachments still need your yes. To undo it: crosstalk trust ${handle} off`,
    )
  })
}

export function listTrust(): Promise<void> {
  throw badInput("This version cannot list whom you trust.")
}
