import { setTimeout as pause } from "node:timers/promises"
import { MIB } from "../code.ts"
import { readEverything, uniqueText } from "../mail.ts"
import { type Measure, once } from "../measure.ts"
import { cpuMs, residentBytes } from "../usage.ts"

const FULL = { exchanges: 100, settleMs: 30_000, idleMs: 60_000 }
const QUICK = { exchanges: 2, settleMs: 0, idleMs: 1100 }

export const footprint: Measure = {
  name: "footprint",
  linuxOnly: true,
  run: once((stage, quick) =>
    stage.withSessions(async (paul, marie) => {
      const { exchanges, settleMs, idleMs } = quick ? QUICK : FULL
      const pid = paul.process.pid as number
      for (let count = 0; count < exchanges; count++) {
        await paul.use("send", { to: "marie", text: uniqueText(1000) })
        await marie.use("send", { to: "paul", text: uniqueText(1000) })
        await Promise.all([paul, marie].map(readEverything))
      }
      const busy = residentBytes(pid) / MIB
      // The collector tidies up after the work, which is no part of idling.
      await pause(settleMs)
      const before = cpuMs([pid])
      await pause(idleMs)
      const idleCpu = ((cpuMs([pid]) - before) * 60_000) / idleMs
      const inUse = { unit: "MiB", atMost: 80, statedBaseline: { peer: "cc-dm", value: 47 } } as const
      return [
        { name: `MCP process, straight after ${exchanges} exchanges`, value: busy, ...inUse },
        { name: "MCP process, idle after them", value: residentBytes(pid) / MIB, ...inUse },
        {
          name: "MCP process, CPU a minute idle",
          value: idleCpu,
          unit: "ms",
          atMost: 10,
          statedBaseline: { peer: "cc-dm", value: 90 },
        },
      ]
    }),
  ),
}
