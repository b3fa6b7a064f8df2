/** The plugin's MCP server: `HOME CLAUDE_FOLDER`, both as they were at install. */
import { delimiter } from "node:path"
import { readSettings } from "@crosstalk/client/settings"
import { serveStdio } from "../index.ts"

const [installedHome, claudeFolder = ""] = process.argv.slice(2)
const settings = readSettings(installedHome)

await serveStdio({ ...settings, searchPath: settings.searchPath + delimiter + claudeFolder })
