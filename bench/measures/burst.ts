import assert from "node:assert/strict"
import { readEverything, uniqueText } from "../mail.ts"
import { type Measure, onEachDatabase } from "../measure.ts"
import { percentile, sample, timed } from "../samples.ts"
import type { Stage } from "../stage.ts"

export const burst: Measure = {
  name: "burst",
  run: onEachDatabase(async (stage, quick) => {
    const [size, repeats] = quick ? [50, 1] : [1000, 5]
    const rounds = await sample(repeats, () => inNewSessions(stage, size))
    const median = (name: string, step: "sending" | "reading") =>
      percentile(
        name,
        50,
        rounds.map((round) => round[step]),
      )

    const count = size.toLocaleString("en")
    const fullSize = quick ? {} : { statedBaseline: { peer: "cc-dm", value: 760 } }
    return [
      { ...median(`${count} concurrent MCP sends, all stored`, "sending"), ...fullSize },
      median(`MCP read of all ${count}`, "reading"),
    ]
  }),
}

/** New each time, so that no round gains from code that an earlier one warmed. */
function inNewSessions(stage: Stage, size: number): Promise<{ sending: number; reading: number }> {
  return stage.withSessions(async (paul, marie) => {
    const texts = Array.from({ length: size }, () => uniqueText(100))
    const [sending, results] = await timed(() =>
      Promise.all(texts.map((text) => paul.use("send", { to: "marie", text }))),
    )
    // A refusal has thrown by now; a send that was only queued has not.
    for (const result of results) assert.match(result, /^(stored|noticed) /)
    const [reading, received] = await timed(() => readEverything(marie))
    assert.deepEqual(received.toSorted(), texts.toSorted())
    return { sending, reading }
  })
}
