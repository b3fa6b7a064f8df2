import assert from "node:assert/strict"
import { fileURLToPath } from "node:url"
import type { HostId } from "@crosstalk/test/hosts/release"
import { obstacleToHosts, withLoopbackOnly } from "@crosstalk/test/isolation"
import type { Figure, Measure } from "../measure.ts"

const MAIN = fileURLToPath(new URL("main.ts", import.meta.url))

/** A measure that runs real hosts, one after another, each in a network namespace that has only loopback. */
export function hosted(name: "wake" | "plugin", hostsOf: (quick: boolean) => HostId[]): Measure {
  return {
    name,
    linuxOnly: true,
    async run({ notes }, quick) {
      const obstacle = obstacleToHosts(hostsOf(quick))
      if (obstacle) {
        notes.add(`${name} was not measured: ${obstacle}`)
        return []
      }
      return hostsOf(quick).flatMap((host): Figure[] => {
        const command = [process.execPath, ...process.execArgv, MAIN, name, host, quick ? "quick" : "full"]
        const { status, stdout } = withLoopbackOnly(command, ["ignore", "pipe", "inherit"])
        assert.equal(status, 0, `${name} failed with ${host}, as printed above.`)
        return JSON.parse(stdout)
      })
    },
  }
}
