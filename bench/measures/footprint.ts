import { Machine, stop } from "@crosstalk/test/machine"
import { MIB } from "../code.ts"
import { readEverything, uniqueText } from "../mail.ts"
import { type Measure, once } from "../measure.ts"
import { timed } from "../samples.ts"
import { sitOut } from "../turns.ts"
import { cpuMs, residentBytes } from "../usage.ts"

const FULL = { exchanges: 100, settleMs: 60_000, idleMs: 60_000 }
const QUICK = { exchanges: 2, settleMs: 0, idleMs: 1600 }

export const footprint: Measure = {
  name: "footprint",
  linuxOnly: true,
  run: once((stage, quick) =>
    stage.withSessions(async (paul, marie) => {
      const { exchanges, settleMs, idleMs } = quick ? QUICK : FULL
      const pid = paul.process.pid as number
      // It wakes as often as a session does to see that its host is alive, and does nothing.
      const bare = new Machine([process.execPath]).spawn(["-e", "setInterval(() => {}, 1500)"])
      for (let count = 0; count < exchanges; count++) {
        await paul.use("send", { to: "marie", text: uniqueText(1000) })
        await marie.use("send", { to: "paul", text: uniqueText(1000) })
        await Promise.all([paul, marie].map(readEverything))
      }
      const busy = residentBytes(pid) / MIB
      // The collector tidies up after the work, which is no part of idling.
      await sitOut(settleMs)
      const cpuSoFar = () => ({ session: cpuMs([pid]), bare: cpuMs([bare.pid as number]) })
      const before = cpuSoFar()
      const [idled] = await timed(() => sitOut(idleMs))
      const after = cpuSoFar()
      const cpuAMinute = (of: "session" | "bare"): number => ((after[of] - before[of]) * 60_000) / idled
      const bareMemory = residentBytes(bare.pid as number) / MIB
      await stop(bare)
      const inUse = { unit: "MiB", statedBaseline: { peer: "cc-dm", value: 47 } } as const
      return [
        { name: `MCP process, straight after ${exchanges} exchanges`, value: busy, ...inUse },
        { name: "MCP process, idle after them", value: residentBytes(pid) / MIB, ...inUse },
        {
          name: "MCP process, CPU a minute idle",
          value: cpuAMinute("session"),
          unit: "ms",
          statedBaseline: { peer: "cc-dm", value: 90 },
        },
        { name: "Bare Node, memory", value: bareMemory, unit: "MiB" },
        { name: "Bare Node with one timer, CPU a minute", value: cpuAMinute("bare"), unit: "ms" },
      ]
    }),
  ),
}
