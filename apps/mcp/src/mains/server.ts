/** The plugin's MCP server: `HOME CLAUDE_FOLDER`, both as they were at install. */
import { delimiter } from "node:path"
import { readSettings } from "@crosstalk/client/settings"
import { hostBehindWrappers } from "../hosts/claude/wrappers.ts"
import { startSession } from "../start.ts"

const [script = "", installedHome, claudeFolder = ""] = process.argv.slice(1)
const settings = readSettings(installedHome)

await startSession(import.meta.dirname, {
  ...settings,
  host: { ...settings.host, pid: hostBehindWrappers(settings, script) },
  searchPath: settings.searchPath + delimiter + claudeFolder,
})
