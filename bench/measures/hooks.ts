import assert from "node:assert/strict"
import { until } from "@crosstalk/test/until"
import { type Measure, once } from "../measure.ts"
import { percentile, sample, timed } from "../samples.ts"

export const hooks: Measure = {
  name: "hooks",
  run: once((stage, quick) =>
    stage.withSessions(async (paul, marie) => {
      const calls = await sample(quick ? 5 : 300, async () => {
        const [before] = await timed(() => marie.hook("PreToolUse", { tool_name: "Bash" }))
        const [after] = await timed(() => marie.hook("PostToolBatch"))
        return { before, after }
      })
      const seenBusy = async (): Promise<boolean> => (await paul.use("peers")).includes(": busy")
      assert(await until(seenBusy), "The hooks did not make Marie's session busy.")
      return [
        percentile(
          "PreToolUse hook",
          50,
          calls.map(({ before }) => before),
        ),
        percentile(
          "PostToolBatch hook",
          50,
          calls.map(({ after }) => after),
        ),
        percentile(
          "Both hooks of one tool call",
          99,
          calls.map(({ before, after }) => before + after),
        ),
      ]
    }),
  ),
}
