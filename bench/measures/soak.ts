import { KIB, MIB } from "../code.ts"
import { compareGrowth } from "../growth.ts"
import { connectCrowd, sealedBodies } from "../load/crosstalk.ts"
import { Crowd } from "../load/crowd.ts"
import { flatOut } from "../load/workload.ts"
import type { Figure, Measure } from "../measure.ts"
import { ranked } from "../samples.ts"
import { residentBytes } from "../usage.ts"

const FULL = { connections: 200, windowMs: 10_000, windows: 60, messages: 1_000_000, scale: 10 }
const QUICK = { connections: 12, windowMs: 50, windows: 5, messages: 1, scale: 1 }

/** Flat out for ten minutes and a million messages. The relay that this leaves is then compared with a new one. */
export const soak: Measure = {
  name: "soak",
  linuxOnly: true,
  async run(lab, quick) {
    const plan = quick ? QUICK : FULL
    const figures: Figure[] = []
    for (const on of lab.databases) {
      const crowd = await Crowd.gather(lab, on, plan.connections)
      const { stored, steadiness } = await fill(crowd, plan)
      const growth = await compareGrowth(lab, crowd, { stored, scale: plan.scale, quick })
      figures.push(...[...steadiness, ...growth].map((figure) => ({ ...figure, on })))
      await crowd.disperse()
    }
    return figures
  },
}

async function fill(crowd: Crowd, plan: typeof FULL): Promise<{ stored: number; steadiness: Figure[] }> {
  const [server, bodies] = [await connectCrowd(crowd), await sealedBodies(crowd, KIB)]
  const rates: number[] = []
  const memory: number[] = []
  let stored = 0
  let longestMs = 0
  while (rates.length < plan.windows || stored < plan.messages) {
    const { times, perSecond } = await flatOut(server, bodies, plan.windowMs)
    stored += times.length
    longestMs = Math.max(longestMs, ranked(100, times))
    rates.push(perSecond)
    memory.push(residentBytes(crowd.relay.process.pid as number) / MIB)
    console.error(`  ${stored} stored, ${Math.round(perSecond)} a second, ${Math.round(memory.at(-1) ?? 0)} MiB`)
  }
  await server.close()

  const fifth = Math.floor(rates.length / 5)
  const ends = (name: string, unit: Figure["unit"], values: number[]): Figure[] => [
    { name: `${name}, first fifth`, value: ranked(50, values.slice(0, fifth)), unit, samples: fifth },
    { name: `${name}, last fifth`, value: ranked(50, values.slice(-fifth)), unit, samples: fifth },
  ]
  const steadiness: Figure[] = [
    ...ends("Soak, messages", "/s", rates),
    { name: `Soak, messages, slowest ${plan.windowMs / 1000} s`, value: Math.min(...rates), unit: "/s" },
    { name: "Soak, slowest message to its receiver", value: longestMs, unit: "ms", samples: stored },
    ...ends("Soak, relay memory", "MiB", memory),
  ]
  return { stored, steadiness }
}
