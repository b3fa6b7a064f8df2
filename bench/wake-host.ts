/** The `wake` measure's part inside the network namespace: `HOST COUNT`. Prints its samples as JSON. */
import assert from "node:assert/strict"
import { setTimeout as pause } from "node:timers/promises"
import type { HostId } from "@crosstalk/test/hosts/release"
import { PATIENCE_MS, type Seat, Workplace } from "@crosstalk/test/hosts/workplace"
import { Machine, stopAll } from "@crosstalk/test/machine"
import { removeScratch, scratchFolder } from "@crosstalk/test/scratch"
import { until } from "@crosstalk/test/until"
import { uniqueText } from "./mail.ts"
import { sample } from "./samples.ts"

/** For the host to finish its turn and start the next waiter, as it would have long before real mail came. */
const REST_MS = 1000

async function timesToModel(host: HostId, count: number): Promise<number[]> {
  const [paul, marie] = [new Machine(), new Workplace(host, [scratchFolder("work")])]
  const seat = marie.seats[0] as Seat
  await paul.join((await paul.relay()).link, "Paul")
  const session = await paul.session()
  const isReady = async (): Promise<boolean> => /: idle(?!.*cannot be woken)/.test(await session.use("peers"))
  try {
    await marie.joinWithPlugin(await paul.invite(), "Marie")
    await marie.open()
    await seat.becomesWakeable()
    return await sample(count, async () => {
      assert(await until(isReady, PATIENCE_MS), `${host} never fell idle.`)
      await pause(REST_MS)
      const [text, start] = [uniqueText(100), performance.now()]
      await session.use("send", { to: "marie", text })
      assert.match(await seat.hears(), /1 message from paul/)
      const time = seat.askedAt - start
      seat.calls("read")
      assert((await seat.hears()).includes(text), "The model never read it.")
      seat.says("Done.")
      return time
    })
  } finally {
    await marie.close()
  }
}

try {
  console.log(JSON.stringify(await timesToModel(process.argv[2] as HostId, Number(process.argv[3]))))
} finally {
  await stopAll()
  removeScratch()
}
