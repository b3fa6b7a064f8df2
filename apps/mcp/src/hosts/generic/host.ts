import type { Settings } from "@crosstalk/client/settings"
import type { HostLine } from "../../stdio.ts"
import { ClaudeHost } from "../claude/host.ts"
import { HOST_NAMES } from "../common/names.ts"

const MAX_NAME_CHARS = 40

/** By `clientInfo.name`. These come here when `crosstalk mcp` was configured by hand, with no plugin. */
const KNOWN_CLIENTS = new Map([
  ["codex-mcp-client", HOST_NAMES.codex],
  ["opencode", HOST_NAMES.opencode],
  ["copilot-cli", HOST_NAMES.copilot],
  ["gemini-cli-mcp-client", HOST_NAMES.gemini],
])

/**
 * Any other MCP client. It gets the tools, and a form for each consent. Nothing announces mail or guards, unless it
 * calls the hook tool or takes the channel, as Claude Code does.
 */
export class GenericHost extends ClaudeHost {
  override readonly name: string | undefined
  readonly longestAskSeconds: number | undefined

  constructor(settings: Settings, line: HostLine) {
    super(settings, line)
    const client = line.clientName()
    this.name = KNOWN_CLIENTS.get(client ?? "") ?? client?.slice(0, MAX_NAME_CHARS)
    // Without our plugin to say otherwise, OpenCode waits a minute for a call.
    this.longestAskSeconds = client === "opencode" ? 50 : undefined
  }
}
