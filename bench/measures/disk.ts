import { open } from "node:fs/promises"
import { join } from "node:path"
import { type Measure, once } from "../measure.ts"
import { percentile, sample, timed } from "../samples.ts"

/** The floor under every durable figure. It is near zero where the temporary folder is in memory. */
export const disk: Measure = {
  name: "disk",
  run: once(async ({ paul }, quick) => {
    const file = await open(join(paul.cwd, "synced"), "w")
    const block = Buffer.alloc(4096, 1)
    const times = await sample(quick ? 5 : 200, async () => {
      const [ms] = await timed(() => file.write(block).then(() => file.sync()))
      return ms
    }).finally(() => file.close())
    return [50, 99].map((rank) => percentile("Append 4 KiB and fsync", rank, times))
  }),
}
