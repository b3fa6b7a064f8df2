import { logFailure } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { refreshBuild } from "../plugin/builds.ts"
import { CLAUDE_INSTALLER } from "./claude/installer.ts"
import { CODEX_INSTALLER } from "./codex/install.ts"
import type { Installer } from "./common/installer.ts"
import { COPILOT_INSTALLER } from "./copilot/install.ts"
import { GEMINI_INSTALLER } from "./gemini/install.ts"
import { OPENCODE_INSTALLER } from "./opencode/install.ts"

export { HOST_NAMES } from "./common/names.ts"
export type { Installer }

export const INSTALLERS: Installer[] = [
  CLAUDE_INSTALLER,
  CODEX_INSTALLER,
  OPENCODE_INSTALLER,
  COPILOT_INSTALLER,
  GEMINI_INSTALLER,
]

/** Never throws: the old plugin still works, and the next command tries again. */
export function refreshPlugins(settings: Settings, bundle: string): void {
  for (const { plugin } of INSTALLERS) {
    try {
      refreshBuild(plugin, settings, bundle)
    } catch (error) {
      logFailure(settings.home, "refresh the plugin", error)
    }
  }
}
