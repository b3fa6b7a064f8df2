#!/usr/bin/env node
import module from "node:module"

// Node 22 and later.
;(module as { enableCompileCache?: () => void }).enableCompileCache?.()

// A session waits for its MCP server to start, so that skips the command parser.
if (process.argv.length === 3 && process.argv[2] === "mcp") await (await import("@crosstalk/mcp")).serveStdio()
else await (await import("./program.ts")).run(process.argv)
