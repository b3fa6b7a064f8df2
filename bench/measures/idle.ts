import assert from "node:assert/strict"
import { setTimeout as pause } from "node:timers/promises"
import { HEARTBEAT_MS } from "@crosstalk/protocol"
import { until } from "@crosstalk/test/until"
import type { Connection } from "../../packages/client/src/connection/connection.ts"
import { KIB } from "../code.ts"
import { bareSession } from "../load/bare-session.ts"
import { Crowd } from "../load/crowd.ts"
import type { Figure, Measure } from "../measure.ts"
import { timed } from "../samples.ts"
import { cpuMs, residentBytes } from "../usage.ts"

const FULL = { people: 200, sessionsEach: 50, restMs: 2 * HEARTBEAT_MS }
const QUICK = { people: 2, sessionsEach: 20, restMs: 100 }
const PATIENCE_MS = 300_000

export const idle: Measure = {
  name: "idle",
  linuxOnly: true,
  async run(lab, quick) {
    const plan = quick ? QUICK : FULL
    const figures: Figure[] = []
    for (const on of lab.databases) {
      const crowd = await Crowd.gather(lab, on, plan.people)
      figures.push(...(await holdAndRestart(crowd, plan)).map((figure) => ({ ...figure, on })))
      await crowd.disperse()
    }
    return figures
  },
}

async function holdAndRestart(crowd: Crowd, { sessionsEach, restMs }: typeof FULL): Promise<Figure[]> {
  // Or the garbage of the joining would be taken off the sessions' cost.
  await crowd.restartRelay()
  await pause(restMs / 4)
  const resident = (): number => residentBytes(crowd.relay.process.pid as number)
  const empty = resident()
  const sessions: Connection[] = []
  for (let round = 0; round < sessionsEach; round++)
    sessions.push(...(await Promise.all(crowd.members.map((member) => bareSession(member, true)))))

  const back = new Set<Connection>()
  for (const session of sessions) {
    session.on("up", () => back.add(session))
    session.on("down", () => back.delete(session))
  }
  const cpuAtRest = cpuMs(crowd.pids)
  await pause(restMs)
  const [full, cpu] = [resident(), cpuMs(crowd.pids) - cpuAtRest]
  assert(back.size === 0 && sessions.every(({ connected }) => connected), "An idle session was dropped.")

  const [ms, allBack] = await timed(async () => {
    await crowd.restartRelay()
    return until(() => back.size === sessions.length, PATIENCE_MS)
  })
  assert(allBack, `Only ${back.size} sessions came back.`)
  await Promise.all(sessions.map((session) => session.close()))

  const name = `${sessions.length.toLocaleString("en")} idle sessions`
  return [
    { name: `${name}, relay memory for each`, value: (full - empty) / sessions.length / KIB, unit: "KiB" },
    { name: `${name}, server CPU a minute`, value: (cpu * 60_000) / restMs, unit: "ms" },
    { name: `${name}, from SIGTERM to all back`, value: ms / 1000, unit: "s" },
  ]
}
