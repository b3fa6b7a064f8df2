import assert from "node:assert/strict"
import { fileURLToPath } from "node:url"
import { obstacleToHosts, withLoopbackOnly } from "@crosstalk/test/isolation"
import type { Measure } from "../measure.ts"
import { percentile } from "../samples.ts"

const INSIDE = fileURLToPath(new URL("../wake-claude.ts", import.meta.url))

export const wake: Measure = {
  name: "wake",
  linuxOnly: true,
  async run({ notes }, quick) {
    const obstacle = obstacleToHosts()
    if (obstacle) {
      notes.add(`wake was not measured: ${obstacle}`)
      return []
    }
    const command = [process.execPath, ...process.execArgv, INSIDE, quick ? "1" : "30"]
    const { status, stdout } = withLoopbackOnly(command, ["ignore", "pipe", "inherit"])
    assert.equal(status, 0)
    const times: number[] = JSON.parse(stdout)
    const name = "MCP send to the model's request, idle Claude Code"
    return [{ ...percentile(name, 50, times), atMost: 200 }, percentile(name, 99, times)]
  },
}
