import { PassThrough } from "node:stream"
import { expect, test } from "vitest"
import { serveOn } from "../../apps/mcp/src/stdio.ts"

test("after a stall, each call that the host has given up on begins as cancelled", async () => {
  const input = new PassThrough()
  const begunAsCancelled: boolean[] = []
  await serveOn(
    { input, output: new PassThrough().resume() },
    {
      instructions: "",
      offersChannel: false,
      list: () => [],
      async call(_name, _args, { over }) {
        begunAsCancelled.push(over.aborted)
        return { text: "" }
      },
    },
  )
  const clientInfo = { name: "old-host", version: "1" }
  const backlog = [
    { id: "hello", method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    ...[0, 1, 2, 3].map((id) => ({ id, method: "tools/call", params: { name: "crosstalk_hook" } })),
    ...[0, 1, 2].map((requestId) => ({ method: "notifications/cancelled", params: { requestId } })),
  ]
  input.write(backlog.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""))

  await expect.poll(() => begunAsCancelled).toEqual([true, true, true, false])
})
