/** The MCP server of every plugin but Claude Code's: `HOST HOME`. */
import { readSettings, type Settings } from "@crosstalk/client/settings"
import { startSession } from "../start.ts"

const [plugin, installedHome] = process.argv.slice(2)

// CLAUDE_PROJECT_DIR would be that of a Claude Code from whose shell this host was started.
await startSession(import.meta.dirname, {
  ...readSettings(installedHome),
  folder: process.cwd(),
  plugin: plugin as Settings["plugin"],
})
