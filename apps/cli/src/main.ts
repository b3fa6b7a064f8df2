#!/usr/bin/env node
import module from "node:module"

// Node 22 and later.
;(module as { enableCompileCache?: () => void }).enableCompileCache?.()

const typed = process.argv.slice(2).join(" ")

async function readyStatusLine(): Promise<string | undefined> {
  const { cachedStatusLine } = await import("@crosstalk/client/status-cache")
  const { readSettings } = await import("@crosstalk/client/settings")
  return cachedStatusLine(readSettings().home)
}

// A session waits for its MCP server to start, and a status line runs often, so both skip the command parser.
const line = typed === "status --line" && (await readyStatusLine())
if (line) console.log(line)
else if (typed === "mcp") await (await import("@crosstalk/mcp")).serveStdio()
else await (await import("./program.ts")).run(process.argv)
