import assert from "node:assert/strict"
import { setTimeout as pause } from "node:timers/promises"
import { type Host, idIn } from "@crosstalk/test/mcp"
import { awaitReceipt, nextNotice, readEverything, uniqueText } from "../mail.ts"
import { type Measure, onEachDatabase } from "../measure.ts"
import { percentile, sample, timed } from "../samples.ts"

/** Real mail is rare, so it finds every process asleep and its caches cold. */
const PAUSE_MS = 1100

export const notice: Measure = {
  name: "notice",
  run: onEachDatabase((stage, quick) =>
    stage.withSessions(async (paul, marie) => {
      const small = await sample(quick ? 5 : 200, () => sendToNotice(paul, marie, uniqueText(100)))
      const large = await sample(quick ? 2 : 50, () => sendToNotice(paul, marie, uniqueText(64 * 1024)))
      const afterPause = await sample(quick ? 1 : 9, async () => {
        await pause(quick ? 0 : PAUSE_MS)
        return sendToNotice(paul, marie, uniqueText(100))
      })
      const name = "MCP send to notice"
      return [
        { ...percentile(`${name}, 100 B`, 50, small), statedBaseline: { peer: "cc-dm", value: 256 } },
        { ...percentile(`${name}, 100 B`, 99, small), statedBaseline: { peer: "cc-dm", value: 496 } },
        percentile(`${name}, 100 B after a pause`, 50, afterPause),
        percentile(`${name}, 64 KiB`, 50, large),
        percentile(`${name}, 64 KiB`, 99, large),
      ]
    }),
  ),
}

async function sendToNotice(paul: Host, marie: Host, text: string): Promise<number> {
  const noticed = nextNotice(marie)
  const [[ms, notice], sent] = await Promise.all([timed(() => noticed), paul.use("send", { to: "marie", text })])
  assert.match(notice, /\b1 message from paul/)
  assert((await readEverything(marie)).join("") === text, "Marie did not read what Paul sent.")
  await awaitReceipt(paul, idIn(sent))
  return ms
}
