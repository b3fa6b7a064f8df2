import assert from "node:assert/strict"
import { uniqueText } from "../mail.ts"
import { type Measure, onEachDatabase } from "../measure.ts"
import { percentile, sample, timed } from "../samples.ts"

export const cli: Measure = {
  name: "cli",
  run: onEachDatabase(async ({ paul, marie }, quick) => {
    const rounds = await sample(quick ? 1 : 15, async () => {
      const text = uniqueText(100)
      const [send, { status }] = await timed(() => paul.json("send", "marie", text))
      const [read, texts] = await timed(() => marie.readTexts())
      const [peers, list] = await timed(() => paul.json<{ handle: string }[]>("peers"))
      assert.deepEqual([status, texts, list[0]?.handle], ["stored", [text], "marie"])
      return { send, read, peers }
    })
    return (["send", "read", "peers"] as const).map((command) =>
      percentile(
        `crosstalk ${command}, spawn to exit`,
        50,
        rounds.map((round) => round[command]),
      ),
    )
  }),
}
