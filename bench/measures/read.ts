import assert from "node:assert/strict"
import { idIn } from "@crosstalk/test/mcp"
import { until } from "@crosstalk/test/until"
import { awaitReceipt, textsIn, uniqueText } from "../mail.ts"
import { type Measure, onEachDatabase } from "../measure.ts"
import { percentile, sample, timed } from "../samples.ts"

export const read: Measure = {
  name: "read",
  run: onEachDatabase((stage, quick) =>
    stage.withSessions(async (paul, marie) => {
      const times = await sample(quick ? 5 : 100, async () => {
        const text = uniqueText(100)
        const id = idIn(await paul.use("send", { to: "marie", text }))
        assert(await until(() => marie.notices.splice(0).length > 0), "No notice came.")
        const [ms, result] = await timed(() => marie.use("read"))
        assert.deepEqual(textsIn(result), [text])
        await awaitReceipt(paul, id)
        return ms
      })
      return [50, 99].map((rank) => percentile("MCP read, 100 B", rank, times))
    }),
  ),
}
