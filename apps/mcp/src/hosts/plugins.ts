import { logFailure } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { type Plugin, refreshBuild } from "../plugin/builds.ts"
import { CLAUDE_PLUGIN } from "./claude/plugin/install.ts"

const PLUGINS: Plugin[] = [CLAUDE_PLUGIN]

/** Never throws: the old plugin still works, and the next command tries again. */
export function refreshPlugins(settings: Settings, bundle: string): void {
  for (const plugin of PLUGINS) {
    try {
      refreshBuild(plugin, settings, bundle)
    } catch (error) {
      logFailure(settings.home, "refresh the plugin", error)
    }
  }
}
