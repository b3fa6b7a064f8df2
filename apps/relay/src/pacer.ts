import { setTimeout as pause } from "node:timers/promises"
import { SECOND_MS } from "@crosstalk/protocol"
import pLimit from "p-limit"

const REST_FACTOR = 5
const MAX_REST_MS = SECOND_MS

export type Pacer = (work: () => Promise<void>) => Promise<void>

/** For work that no request waits on. It runs one piece at a time, and rests several times as long as each took. */
export function pacer(): Pacer {
  const inTurn = pLimit(1)
  let restUntil = 0
  return (work) =>
    inTurn(async () => {
      await pause(Math.max(0, restUntil - performance.now()))
      const started = performance.now()
      await work()
      const ended = performance.now()
      restUntil = ended + Math.min(MAX_REST_MS, REST_FACTOR * (ended - started))
    })
}
