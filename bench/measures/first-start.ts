import assert from "node:assert/strict"
import { Machine, stop } from "@crosstalk/test/machine"
import { scratchFolder } from "@crosstalk/test/scratch"
import { MIB } from "../code.ts"
import { type Figure, type Measure, once } from "../measure.ts"
import type { Release } from "../release.ts"
import { percentile, sample, timed } from "../samples.ts"
import { peakResidentBytes } from "../usage.ts"

/** The embedded relay, from its spawn until it prints its address: on an empty data folder, and then again. */
export const firstStart: Measure = {
  name: "first-start",
  linuxOnly: true,
  run: once(async ({ release }, quick) => {
    const rounds = await sample(quick ? 1 : 5, async () => {
      const dataDir = scratchFolder("data")
      return { first: await start(release, dataDir), later: await start(release, dataDir) }
    })
    return (["first", "later"] as const).flatMap((which): Figure[] => {
      const name = `The relay's ${which} start`
      const starts = rounds.map((round) => round[which])
      const peak = Math.max(...starts.map(({ peakBytes }) => peakBytes)) / MIB
      return [
        percentile(
          name,
          50,
          starts.map(({ ms }) => ms),
        ),
        { name: `${name}, peak memory`, value: peak, unit: "MiB", samples: starts.length },
      ]
    })
  }),
}

async function start(release: Release, dataDir: string): Promise<{ ms: number; peakBytes: number }> {
  const [ms, relay] = await timed(() => new Machine(release.command).relay({ CROSSTALK_DATA_DIR: dataDir }))
  assert((await fetch(`${relay.url}/readyz`)).ok, "The relay was not ready.")
  const peakBytes = peakResidentBytes(relay.process.pid as number)
  await stop(relay.process, "SIGTERM")
  return { ms, peakBytes }
}
