import assert from "node:assert/strict"
import type { Workplace } from "@crosstalk/test/hosts/workplace"
import type { Host } from "@crosstalk/test/mcp"
import { commit } from "@crosstalk/test/project"
import { KIB, sourceCode } from "../code.ts"
import { uniqueText } from "../mail.ts"
import type { Figure } from "../measure.ts"
import { medians, percentile, sample, timed } from "../samples.ts"
import { seesIdle } from "./wake.ts"

const FILES_PER_FOLDER = 100

export async function timePlugin(paul: Host, marie: Workplace, quick: boolean): Promise<Figure[]> {
  await marie.json("trust", "paul")
  await seesIdle(paul)
  const figures: Figure[] = []
  for (const count of quick ? [10] : [10, 10_000]) {
    const needle = uniqueText(20)
    const path = (file: number): string => `src/m${Math.floor(file / FILES_PER_FOLDER)}/f${file}.js`
    const files = Object.fromEntries(Array.from({ length: count - 1 }, (_, file) => [path(file), sourceCode(4 * KIB)]))
    commit(marie.cwd, "Grow", { ...files, "zebra.js": needle }, "--quiet")
    const rounds = await sample(quick ? 1 : 5, () => standIn(paul, marie, needle))
    figures.push(...medians(rounds, `${count.toLocaleString("en")} files`))
  }
  const checks = await sample(quick ? 1 : 3, async () => {
    const [ms, { code, stdout }] = await timed(() => marie.run(["doctor"]))
    assert.equal(code, 0, stdout)
    return ms
  })
  return [...figures, percentile("crosstalk doctor, with a session of Claude Code open", 50, checks)]
}

/** Each step ends when the model is asked, so none holds any of the model's own time. */
async function standIn(paul: Host, { standIn: model }: Workplace, needle: string): Promise<Record<string, number>> {
  const untilAsked = async (act: () => void, expected: string): Promise<number> => {
    const start = performance.now()
    act()
    assert((await model.hears()).includes(expected), `The stand-in was not shown ${expected}.`)
    return model.askedAt - start
  }
  const calls =
    (tool: string, input = {}) =>
    () =>
      model.replies({ tool: `mcp__crosstalk__${tool}`, input })
  const [question, answer] = [uniqueText(100), uniqueText(100)]
  let asked = Promise.resolve("")
  const starting = await untilAsked(() => {
    asked = paul.use("ask", { to: "marie", text: question })
  }, "")
  const reading = await untilAsked(calls("question"), question)
  const searching = await untilAsked(calls("search", { pattern: needle }), "zebra.js")
  model.says(answer)
  const [answering, result] = await timed(() => asked)
  assert(result.includes(answer), "The ask did not return the stand-in's answer.")
  return {
    "An ask to its stand-in's first request, Claude Code's start included": starting,
    "A stand-in reads the question": reading,
    "A stand-in searches the repository": searching,
    "A stand-in's last words to the asker, Claude Code's exit included": answering,
  }
}
