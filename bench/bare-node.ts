import assert from "node:assert/strict"
import { Machine } from "@crosstalk/test/machine"
import type { Figure } from "./measure.ts"
import { percentile, sample, timed } from "./samples.ts"

/** Times a process in turns with one that does nothing, so that a busy moment slows both. */
export async function besideBareNode(name: string, quick: boolean, time: () => Promise<number>): Promise<Figure[]> {
  const node = new Machine([process.execPath])
  const pairs = await sample(quick ? 1 : 21, async () => {
    const [bare, { code }] = await timed(() => node.run(["-e", "0"]))
    assert.equal(code, 0)
    return { bare, ours: await time() }
  })
  const median = (title: string, side: "bare" | "ours") =>
    percentile(
      title,
      50,
      pairs.map((pair) => pair[side]),
    )
  const [bare, ours] = [median("node -e 0", "bare"), median(name, "ours")]
  return [bare, ours, { name: `${name} over node -e 0`, value: ours.value / bare.value, unit: "×" }]
}
