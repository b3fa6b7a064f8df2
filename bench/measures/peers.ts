import assert from "node:assert/strict"
import { type Measure, onEachDatabase } from "../measure.ts"
import { percentile, sample, timed } from "../samples.ts"

export const peers: Measure = {
  name: "peers",
  run: onEachDatabase((stage, quick) =>
    stage.withSessions(async (paul) => {
      const times = await sample(quick ? 5 : 200, async () => {
        const [ms, result] = await timed(() => paul.use("peers"))
        assert.match(result, /marie \(Marie\): online/)
        return ms
      })
      return [50, 99].map((rank) => percentile("MCP peers", rank, times))
    }),
  ),
}
