#!/usr/bin/env node
/** Chooses the program to run. It is built as CommonJS, which Node starts sooner than a module. */
import { join } from "node:path"
import { parseArgs } from "node:util"
import { runBundle } from "@crosstalk/client/code-cache"
import { readSettings } from "@crosstalk/client/settings"
import { cachedStatusLine } from "@crosstalk/client/status-cache"
import { DIST, PLUGIN_FILES } from "./package-paths.ts"

const settings = readSettings()
const typed = process.argv.slice(2).join(" ")

// A status line runs often, and a host waits for its MCP server, so both skip the command parser.
const line = typed === "status --line" && cachedStatusLine(settings.home)
if (line) console.log(line)
else if (typed === "mcp")
  import("@crosstalk/mcp/start").then(({ startSession }) => startSession(PLUGIN_FILES, settings))
else runCommand()

function runCommand(): void {
  const [name = ""] = parseArgs({ strict: false, options: { as: { type: "string" } } }).positionals
  if (name === "relay" || name === "inbox") import("./servers-main.ts")
  else runBundle(join(DIST, "commands.js"), settings.home, /^[a-z]+$/.test(name) ? name : "help")
}
