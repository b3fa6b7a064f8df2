import type { Settings } from "@crosstalk/client/settings"
import type { HostLine } from "../stdio.ts"
import { ClaudeHost } from "./claude/host.ts"
import { CodexHost } from "./codex/host.ts"
import type { Adapter } from "./common/adapter.ts"
import { CopilotHost } from "./copilot/host.ts"
import { GeminiHost } from "./gemini/host.ts"
import { GenericHost } from "./generic/host.ts"
import { OpenCodeHost } from "./opencode/host.ts"

const BRIDGED = { codex: CodexHost, opencode: OpenCodeHost, copilot: CopilotHost, gemini: GeminiHost }

export function adapterFor(settings: Settings, line: HostLine): Adapter {
  if (settings.plugin) return new BRIDGED[settings.plugin](settings, line)
  return line.clientName() === "claude-code" ? new ClaudeHost(settings, line) : new GenericHost(settings, line)
}
