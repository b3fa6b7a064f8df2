import { execFile } from "node:child_process"
import { homedir } from "node:os"
import { join } from "node:path"
import { promisify } from "node:util"
import { findProgram, invocation } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"

const COMMAND_TIMEOUT_MS = 60_000

export function isHeadless(host: Settings["host"]): boolean {
  return host.entrypoint?.startsWith("sdk-") ?? false
}

/** In an editor or the desktop app. A `claude -p` that such a session starts inherits the mark, and looks the same. */
export function isEmbedded({ entrypoint = "cli" }: Settings["host"]): boolean {
  return entrypoint !== "cli"
}

export function claudeConfigOf({ claudeConfig }: Settings): string {
  return claudeConfig ?? join(homedir(), ".claude")
}

export function findClaude({ searchPath }: Pick<Settings, "searchPath">): string | undefined {
  return findProgram("claude", searchPath)
}

/** Gives what it printed. */
export async function runClaude(claude: string, args: string[]): Promise<string> {
  const [program, words, options] = invocation(claude, args)
  const running = promisify(execFile)(program, words, { ...options, timeout: COMMAND_TIMEOUT_MS })
  running.child.stdin?.end()
  return (await running).stdout
}
