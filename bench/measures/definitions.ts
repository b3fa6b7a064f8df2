import assert from "node:assert/strict"
import { type Measure, once } from "../measure.ts"

export const definitions: Measure = {
  name: "definitions",
  run: once((stage) =>
    stage.withSessions(async ({ client }) => {
      const { tools } = await client.listTools()
      const instructions = client.getInstructions()
      assert(instructions, "The server gave no instructions.")
      const value = Buffer.byteLength(JSON.stringify(tools) + instructions)
      return [{ name: `Definitions of ${tools.length} tools, and instructions`, value, unit: "bytes" }]
    }),
  ),
}
