import assert from "node:assert/strict"
import { setTimeout as pause } from "node:timers/promises"
import { RELEASES } from "@crosstalk/test/hosts/release"
import { PATIENCE_MS, type Seat, type Workplace } from "@crosstalk/test/hosts/workplace"
import type { Host } from "@crosstalk/test/mcp"
import { until } from "@crosstalk/test/until"
import { uniqueText } from "../mail.ts"
import type { Figure } from "../measure.ts"
import { percentile, sample } from "../samples.ts"

/** For the host to finish its turn and start the next waiter, as it would have long before real mail came. */
const REST_MS = 1000

export async function seesIdle(paul: Host): Promise<void> {
  const isReady = async (): Promise<boolean> => /: idle(?!.*cannot be woken)/.test(await paul.use("peers"))
  assert(await until(isReady, PATIENCE_MS), "Marie's session never fell idle.")
}

export async function timeWake(paul: Host, marie: Workplace, quick: boolean): Promise<Figure[]> {
  const seat = marie.seats[0] as Seat
  await seat.becomesWakeable()
  const times = await sample(quick ? 1 : 30, async () => {
    await seesIdle(paul)
    await pause(REST_MS)
    const [text, start] = [uniqueText(100), performance.now()]
    await paul.use("send", { to: "marie", text })
    assert.match(await seat.hears(), /1 message from paul/)
    const time = seat.askedAt - start
    seat.calls("read")
    assert((await seat.hears()).includes(text), "The model never read it.")
    seat.says("Done.")
    return time
  })
  const name = `MCP send to the model's request, idle ${RELEASES[marie.driver.id].name}`
  return [50, 99].map((rank) => percentile(name, rank, times))
}
