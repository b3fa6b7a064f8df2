import type { Settings } from "@crosstalk/client/settings"
import type { HostLine } from "../stdio.ts"
import { ClaudeHost } from "./claude/host.ts"
import type { Adapter } from "./common/adapter.ts"
import { GenericHost } from "./generic/host.ts"

export function adapterFor(settings: Settings, line: HostLine): Adapter {
  return line.clientName() === "claude-code" ? new ClaudeHost(settings, line) : new GenericHost(settings, line)
}
