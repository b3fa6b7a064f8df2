import { fileURLToPath } from "node:url"

export const RELEASES = {
  claude: { name: "Claude Code", package: "@anthropic-ai/claude-code", version: "2.1.358" },
  codex: { name: "Codex", package: "@openai/codex", version: "0.177.4" },
  opencode: { name: "OpenCode", package: "opencode-ai", version: "1.19.5" },
  copilot: { name: "Copilot CLI", package: "@github/copilot", version: "1.0.102" },
  gemini: { name: "Gemini CLI", package: "@google/gemini-cli", version: "0.72.0" },
}

export type HostId = keyof typeof RELEASES
export const HOST_IDS = Object.keys(RELEASES) as HostId[]

/** `--newest` sets this. Tests see no other variable than those of vitest. */
export const NEWEST = "VITEST_NEWEST_HOSTS"

export function versionOf(host: HostId): string {
  return process.env[NEWEST] ? "latest" : RELEASES[host].version
}

/** Outside the pnpm workspace, so that nobody downloads an agent just to run a relay. */
export function prefixOf(host: HostId): string {
  return fileURLToPath(new URL(`../../../node_modules/.cache/${host}-${versionOf(host)}`, import.meta.url))
}

export function binOf(host: HostId): string {
  return `${prefixOf(host)}/node_modules/.bin`
}

export const claudeBin = binOf("claude")
