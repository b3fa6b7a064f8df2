import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { Client, type VersionNegotiationMode } from "@modelcontextprotocol/client"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js"
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest"
import { type Machine, pairedMachines, stop, stopAll } from "../support/machine.ts"
import { readyDatabase } from "../support/relay.ts"
import { scratchFolder } from "../support/scratch.ts"

const STATELESS = "2026-07-28"

let paul: Machine
let marie: Machine
beforeAll(async () => {
  ;({ paul, marie } = await pairedMachines(readyDatabase()))
})
afterAll(stopAll)

/** Paul's session in a host on the SDK's second major. Every other test's host is on its first. */
async function newHost({
  name = "new-host",
  mode = { pin: STATELESS } as VersionNegotiationMode,
  dialogs = true,
} = {}) {
  const child = paul.spawn(["mcp"], { env: { CROSSTALK_WAKE: "channel" } })
  onTestFinished(() => stop(child, "SIGTERM"))
  const capabilities = dialogs ? { elicitation: {} } : {}
  const client = new Client({ name, version: "1" }, { capabilities, versionNegotiation: { mode } })
  const host = {
    client,
    asked: [] as string[],
    notices: [] as string[],
    says: (_question: string): boolean => true,
    async call(tool: string, input = {}): Promise<string> {
      const { content } = await client.callTool({ name: `crosstalk_${tool}`, arguments: input })
      return content.map((part) => (part.type === "text" ? part.text : "")).join("\n")
    },
  }
  client.fallbackNotificationHandler = async ({ params }) => void host.notices.push(String(params?.content))
  if (dialogs) {
    client.setRequestHandler("elicitation/create", ({ params }) => {
      host.asked.push(params.message)
      return { action: "accept", content: { confirm: host.says(params.message) } }
    })
  }
  await client.connect(new StdioServerTransport(child.stdout, child.stdin))
  return host
}

function outsideFile(name: string) {
  const path = join(scratchFolder("outside"), name)
  writeFileSync(path, "notes\n")
  return { kind: "file", path }
}

test("a stateless host's session comes online before any call, hears of mail, and consumes it by reading", async () => {
  const host = await newHost()
  expect(host.client.getNegotiatedProtocolVersion()).toBe(STATELESS)
  expect((await host.client.listTools()).tools.map(({ name }) => name)).toContain("crosstalk_read")
  await marie.json("send", "paul", "the migration landed")

  await expect.poll(() => host.notices.join()).toContain("1 message from marie")
  expect(await host.call("read")).toContain("the migration landed")
  expect(await host.call("read")).not.toContain("the migration landed")
})

test("a stateless host asks for each yes once, and the message goes once", async () => {
  const host = await newHost()
  const slices = [outsideFile("one.txt"), outsideFile("two.txt")]

  expect(await host.call("send", { to: "marie", text: "both files", slices })).toMatch(/^stored /)
  expect(host.asked).toEqual([expect.stringContaining("one.txt"), expect.stringContaining("two.txt")])
  expect(await marie.readTexts()).toEqual(["both files"])
})

test("on a stateless host, a yes to one file is no yes to the next", async () => {
  const host = await newHost()
  host.says = (question) => question.includes("one.txt")
  const slices = [outsideFile("one.txt"), outsideFile("two.txt")]

  expect(await host.call("send", { to: "marie", text: "both files", slices })).toMatch(/two\.txt .* they said no/)
  expect(await marie.readTexts()).toEqual([])
})

test("a stateless host with no dialogs is told the command to run", async () => {
  const host = await newHost({ dialogs: false })

  expect(await host.call("send", { to: "marie", text: "a file", slices: [outsideFile("one.txt")] })).toMatch(
    /Not sent.*`--file .*one\.txt.*` to `crosstalk send`/,
  )
})

test("of the hosts that speak both revisions, Claude Code alone is kept on the one where a server can open a dialog", async () => {
  const [claude, other] = [await newHost({ name: "claude-code", mode: "auto" }), await newHost({ mode: "auto" })]

  expect(claude.client.getNegotiatedProtocolVersion()).toBe("2025-11-25")
  expect(other.client.getNegotiatedProtocolVersion()).toBe(STATELESS)
})
