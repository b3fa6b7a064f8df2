import type { Readable, Writable } from "node:stream"
import { pathToFileURL } from "node:url"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js"
import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js"

export interface Called {
  text: string
  isError: boolean
}

export interface HookOutput {
  hookSpecificOutput?: { additionalContext?: string; permissionDecision?: string; permissionDecisionReason?: string }
  systemMessage?: string
  reason?: string
}

/** Plays the host to one MCP server: calls its tools, fires its hooks, and keeps what it sends on the channel. */
export class Host {
  readonly client = new Client({ name: "test-host", version: "1" }, { capabilities: { elicitation: {} } })
  /** What the human was asked, and what they say. */
  readonly dialogs: string[] = []
  human: "accept" | "decline" | "cancel" = "cancel"
  /** What the host says by itself, with no dialog shown. */
  unseen: ((required: string[]) => "accept" | "decline") | undefined
  readonly notices: string[] = []
  onNotice: (notice: string) => void = () => {}

  async connect(fromServer: Readable, toServer: Writable, roots?: string[]): Promise<this> {
    if (roots) {
      this.client.registerCapabilities({ roots: { listChanged: true } })
      this.client.setRequestHandler(ListRootsRequestSchema, () => ({
        roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
      }))
    }
    this.client.fallbackNotificationHandler = async ({ method, params }) => {
      if (method !== "notifications/claude/channel") return
      this.notices.push(String(params?.content))
      this.onNotice(String(params?.content))
    }
    this.client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      const required = ("requestedSchema" in params && params.requestedSchema.required) || []
      if (this.unseen) return { action: this.unseen(required) }
      this.dialogs.push(params.message)
      if (this.human === "cancel") return { action: "cancel" }
      return { action: "accept", content: Object.fromEntries(required.map((name) => [name, this.human === "accept"])) }
    })
    toServer.setMaxListeners(0)
    // Despite its name, this is line-delimited JSON-RPC over any two streams.
    await this.client.connect(new StdioServerTransport(fromServer, toServer))
    return this
  }

  async call(tool: string, input: Record<string, unknown> = {}): Promise<Called> {
    const { content, isError } = await this.client.callTool({ name: `crosstalk_${tool}`, arguments: input })
    return { text: (content as { text: string }[]).map(({ text }) => text).join("\n"), isError: isError === true }
  }

  /** Gives the text, and throws a refusal. */
  async use(tool: string, input: Record<string, unknown> = {}): Promise<string> {
    const { text, isError } = await this.call(tool, input)
    if (isError) throw new Error(text)
    return text
  }

  async hook(event: string, fields: Record<string, string> = {}): Promise<HookOutput> {
    return JSON.parse(await this.use("hook", { event, ...fields }))
  }

  /** What the guard decides of a tool call. */
  async decides(tool: string, input: Record<string, string> = {}, more = {}): Promise<string | undefined> {
    const fields = Object.fromEntries(Object.entries(input).map(([name, value]) => [`tool_input.${name}`, value]))
    return (await this.hook("PreToolUse", { tool_name: tool, ...fields, ...more })).hookSpecificOutput
      ?.permissionDecision
  }

  /** The notice that a hook's result carries, if any. */
  async noticeAt(event: string, fields: Record<string, string> = {}): Promise<string | undefined> {
    return (await this.hook(event, fields)).hookSpecificOutput?.additionalContext
  }
}

export function idIn(result: string): string {
  const id = /\bid=(\w+)/.exec(result)?.[1]
  if (!id) throw new Error(`No id in: ${result}`)
  return id
}
