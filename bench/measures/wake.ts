import assert from "node:assert/strict"
import { fileURLToPath } from "node:url"
import { HOST_IDS, type HostId, RELEASES } from "@crosstalk/test/hosts/release"
import { obstacleToHosts, withLoopbackOnly } from "@crosstalk/test/isolation"
import type { Measure } from "../measure.ts"
import { percentile } from "../samples.ts"

const INSIDE = fileURLToPath(new URL("../wake-host.ts", import.meta.url))

export const wake: Measure = {
  name: "wake",
  linuxOnly: true,
  async run({ notes }, quick) {
    // The others are slow to start, and a quick run only shows that the measure works.
    const hosts: HostId[] = quick ? ["claude"] : HOST_IDS
    const obstacle = obstacleToHosts(hosts)
    if (obstacle) {
      notes.add(`wake was not measured: ${obstacle}`)
      return []
    }
    return hosts.flatMap((host) => {
      const command = [process.execPath, ...process.execArgv, INSIDE, host, quick ? "1" : "30"]
      const { status, stdout } = withLoopbackOnly(command, ["ignore", "pipe", "inherit"])
      assert.equal(status, 0)
      const times: number[] = JSON.parse(stdout)
      const name = `MCP send to the model's request, idle ${RELEASES[host].name}`
      return [percentile(name, 50, times), percentile(name, 99, times)]
    })
  },
}
