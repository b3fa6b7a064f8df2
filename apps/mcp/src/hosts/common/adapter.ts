import type { Settings } from "@crosstalk/client/settings"
import type { AgentSession, Host } from "@crosstalk/session"
import type { Call, ToolResult } from "../../stdio.ts"

/** A host, as the MCP server needs it. */
export interface Adapter extends Host {
  /** As they hold in this host. */
  readonly settings: Settings
  /** Set if the host gives up on a call sooner than an ask may end. */
  readonly longestAskSeconds?: number
  /** From now on it reports the host's events to `session`. */
  attach(session: AgentSession): void
  /** Sees every tool call first, a hook's included. Gives the result of one that is not for the listed tools. */
  intercept(name: string, args: unknown, call: Call, session: AgentSession): Promise<ToolResult> | undefined
  /** Where the subagent that made the call works. */
  cwdOf(call: Call): string | undefined
  close(): void
}
