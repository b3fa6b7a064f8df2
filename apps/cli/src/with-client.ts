import { Client } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { agentOf } from "@crosstalk/session"
import { callingSessions } from "./calling-session.ts"
import type { Terminal } from "./terminal.ts"

export async function withClient<Value>(terminal: Terminal, work: (client: Client) => Promise<Value>): Promise<Value> {
  // A command that a session runs inherits its environment, and so its send rules.
  const { home, session } = readSettings()
  const client = new Client({ home, session, folder: process.cwd(), ...agentOf(callingSessions) })
  client.on("news", (line) => terminal.aside(line))
  client.connection.onTransfer = (direction, part) =>
    terminal.progress(`${direction === "up" ? "Sending" : "Fetching"} attachments: ${Math.floor(part * 100)}%`)
  try {
    return await work(client)
  } finally {
    await client.inbox.settled()
    await client.close()
  }
}
