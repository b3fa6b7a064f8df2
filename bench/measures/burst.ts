import assert from "node:assert/strict"
import { readEverything, uniqueText } from "../mail.ts"
import { type Measure, onEachDatabase } from "../measure.ts"
import { timed } from "../samples.ts"

export const burst: Measure = {
  name: "burst",
  run: onEachDatabase((stage, quick) =>
    stage.withSessions(async (paul, marie) => {
      const texts = Array.from({ length: quick ? 50 : 1000 }, () => uniqueText(100))
      const [sending, results] = await timed(() =>
        Promise.all(texts.map((text) => paul.use("send", { to: "marie", text }))),
      )
      // A refusal has thrown by now; a send that was only queued has not.
      for (const result of results) assert.match(result, /^(stored|noticed) /)
      const [reading, received] = await timed(() => readEverything(marie))
      assert.deepEqual(received.toSorted(), texts.toSorted())

      const count = texts.length.toLocaleString("en")
      const fullSize = quick ? {} : { atMost: 1500, statedBaseline: { peer: "cc-dm", value: 760 } }
      return [
        { name: `${count} concurrent MCP sends, all stored`, value: sending, unit: "ms", samples: 1, ...fullSize },
        { name: `MCP read of all ${count}`, value: reading, unit: "ms", samples: 1 },
      ]
    }),
  ),
}
