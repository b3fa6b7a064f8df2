/** The MCP server that gives a stand-in its tools: `RUN_FOLDER`. */
import { serveStandIn } from "../stand-in-server.ts"

await serveStandIn(process.argv[2] as string)
