import assert from "node:assert/strict"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { idIn } from "@crosstalk/test/mcp"
import { uniqueText } from "../mail.ts"
import { type Figure, type Measure, once } from "../measure.ts"
import { medians, sample, timed } from "../samples.ts"

export const decide: Measure = {
  name: "decide",
  run: once((stage, quick) =>
    stage.inProject(async (paul) => {
      const file = join(stage.paul.cwd, "DECISIONS.md")
      const first = idIn(await paul.use("decide", { text: "Use UUIDv7 for ids", rationale: "they sort by time" }))
      const start = readFileSync(file, "utf8")
      const entry = `${start.trimEnd().split("\n").at(-1)}\n`

      const figures: Figure[] = []
      for (const entries of quick ? [10] : [10, 10_000]) {
        const earlier = start + Array.from({ length: entries - 1 }, () => entry.replace(first, uniqueText(16))).join("")
        const appending = async (record: (text: string) => Promise<unknown>): Promise<number> => {
          const text = uniqueText(100)
          writeFileSync(file, earlier)
          const [ms] = await timed(() => record(text))
          assert(readFileSync(file, "utf8").includes(text, earlier.length), "The decision was not appended.")
          return ms
        }
        const rounds = await sample(quick ? 1 : 15, async () => ({
          "MCP decide": await appending((text) => paul.use("decide", { text, supersedes: first })),
          "crosstalk decide": await appending((text) => stage.paul.json("decide", text, "--supersedes", first)),
        }))
        figures.push(...medians(rounds, `${entries.toLocaleString("en")} entries`))
      }
      return figures
    }),
  ),
}
