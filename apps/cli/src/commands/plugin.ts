import { hasJoined } from "@crosstalk/client"
import { readSettings } from "@crosstalk/client/settings"
import { installPlugin, uninstallPlugin } from "@crosstalk/mcp/install"
import { PLUGIN_FILES } from "../package-paths.ts"
import type { Terminal } from "../terminal.ts"

export async function install(terminal: Terminal): Promise<void> {
  const settings = readSettings()
  const folder = await terminal.during("Installing the plugin", installPlugin(settings, PLUGIN_FILES))
  const next = hasJoined(settings.home) ? "" : "\nNext, get an invitation link and run `crosstalk join LINK`."
  await terminal.result(
    { installed: true, folder },
    `The plugin is installed. Open plain \`claude\`; sessions that are already open need a restart.${next}`,
  )
}

export async function uninstall(terminal: Terminal): Promise<void> {
  const settings = readSettings()
  await uninstallPlugin(settings)
  await terminal.result(
    { installed: false },
    `The plugin is removed; restart any open session. Your identity is still in ${settings.home}.`,
  )
}
