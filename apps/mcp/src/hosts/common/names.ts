/** The hosts that crosstalk has a plugin for. The id is also the host's command. */
export const HOST_NAMES = {
  claude: "Claude Code",
  codex: "Codex",
  opencode: "OpenCode",
  copilot: "Copilot CLI",
  gemini: "Gemini CLI",
}

export type HostId = keyof typeof HOST_NAMES
