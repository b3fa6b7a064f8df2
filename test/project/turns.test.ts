import { setImmediate as nextTick } from "node:timers/promises"
import { afterEach, expect, test, vi } from "vitest"
import { sample } from "../../bench/samples.ts"
import { inTurns } from "../../bench/turns.ts"

afterEach(() => void vi.useRealTimers())

test("two releases take their samples in turns, and never at once", async () => {
  vi.useFakeTimers({ toFake: ["performance"] })
  const steps: string[] = []
  const scene = (name: string) => () =>
    sample(2, async () => {
      steps.push(`${name} starts`)
      vi.advanceTimersByTime(1000)
      await nextTick()
      steps.push(`${name} ends`)
      return name
    })

  expect(await inTurns([scene("new"), scene("old")])).toEqual([
    ["new", "new"],
    ["old", "old"],
  ])
  const round = ["new starts", "new ends", "old starts", "old ends"]
  expect(steps).toEqual([...round, ...round])
})
