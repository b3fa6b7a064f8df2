import { Client } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import type { Terminal } from "./terminal.ts"

export async function withClient<Value>(terminal: Terminal, work: (client: Client) => Promise<Value>): Promise<Value> {
  const client = new Client({ home: readSettings().home, folder: process.cwd() })
  client.on("news", (line) => terminal.aside(line))
  try {
    return await work(client)
  } finally {
    await client.inbox.settled()
    await client.close()
  }
}
