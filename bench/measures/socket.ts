import { setTimeout as pause } from "node:timers/promises"
import { KIB, sizeName } from "../code.ts"
import type { Lab } from "../lab.ts"
import { connectCrowd, sealedBodies } from "../load/crosstalk.ts"
import { Crowd } from "../load/crowd.ts"
import { startNats } from "../load/nats.ts"
import { startNtfy } from "../load/ntfy.ts"
import { NATS, NTFY } from "../load/peer-programs.ts"
import type { Server } from "../load/server.ts"
import { atRate, flatOut } from "../load/workload.ts"
import type { Figure, Measure } from "../measure.ts"
import { percentile, ranked } from "../samples.ts"

const DURABLE_NATS = "NATS, fsync"
/** For a machine on which it is not installed. */
const STATED_NATS = { perSecond: 1830, p99: 17 }
const FULL = { connections: 200, rounds: 5, roundMs: 3000, restMs: 500, sizes: [KIB, 4 * KIB, 64 * KIB] }
const QUICK = { connections: 4, rounds: 1, roundMs: 100, restMs: 0, sizes: [KIB] }

export const socket: Measure = {
  name: "socket",
  linuxOnly: true,
  async run(lab, quick) {
    const plan = quick ? QUICK : FULL
    const crowds: Crowd[] = []
    for (const database of lab.databases) crowds.push(await Crowd.gather(lab, database, plan.connections))
    const servers = [...(await Promise.all(crowds.map(connectCrowd))), ...(await startPeers(lab, plan.connections))]
    const bodiesOf = (bytes: number): Promise<string[]> => sealedBodies(crowds[0] as Crowd, bytes)

    /** Each server has its turn in every round, so that a busy minute slows them all. The first round only warms up. */
    const inTurns = async <Value>(rounds: number, work: (server: Server) => Promise<Value>) => {
      const results = new Map(servers.map((server) => [server.name, [] as Value[]]))
      for (let round = 0; round <= rounds; round++) {
        for (const server of servers) {
          await pause(plan.restMs)
          const result = await work(server)
          if (round > 0) results.get(server.name)?.push(result)
        }
      }
      return [...results]
    }
    const throughput = async (bytes: number): Promise<Figure[]> => {
      const bodies = await bodiesOf(bytes)
      const rounds = bytes === KIB ? plan.rounds : 1
      const results = await inTurns(rounds, (server) => flatOut(server, bodies, plan.roundMs))
      const medians = (name: string, unit: Figure["unit"], key: "perSecond" | "cpuMicrosEach"): Figure[] =>
        results.map(([on, outcomes]) => {
          const values = outcomes.map((outcome) => outcome[key])
          return { name: `${name}, ${sizeName(bytes)}`, on, value: ranked(50, values), unit, samples: rounds }
        })
      const rates = medians("Messages stored, delivered and read", "/s", "perSecond")
      const ratios = overNats(rates, bytes === KIB ? STATED_NATS.perSecond : undefined)
      return [...rates, ...ratios, ...medians("Server CPU for each message", "µs", "cpuMicrosEach")]
    }
    const latency = async (): Promise<Figure[]> => {
      const bodies = await bodiesOf(KIB)
      const results = await inTurns(
        plan.rounds,
        async (server) => (await atRate(server, bodies, 1000, plan.roundMs)).times,
      )
      const atRank = (rank: number): Figure[] =>
        results.map(([on, times]) => ({ ...percentile("Send to arrival at 1,000 a second", rank, times.flat()), on }))
      const ratios = overNats(atRank(99), STATED_NATS.p99)
      return [...atRank(50), ...atRank(99), ...ratios]
    }

    const figures = await latency()
    for (const bytes of plan.sizes) figures.push(...(await throughput(bytes)))
    await Promise.all(servers.map((server) => server.close()))
    await Promise.all(crowds.map((crowd) => crowd.disperse()))
    return figures
  },
}

async function startPeers({ notes }: Lab, size: number): Promise<Server[]> {
  const install = "bench/install-peers.sh gets it on Debian."
  if (!NATS) notes.add(`NATS 2.10 or later is not installed, so ratios are to its stated baseline. ${install}`)
  if (!NTFY) notes.add(`ntfy is not installed. Its stated baseline is 1,440 messages a second. ${install}`)
  return [
    NATS && (await startNats(NATS, DURABLE_NATS, true, size)),
    NATS && (await startNats(NATS, "NATS, no fsync", false, size)),
    NTFY && (await startNtfy(NTFY, "ntfy", size)),
  ].filter((server) => server !== undefined)
}

/** Our figures as multiples of the durable NATS's. */
function overNats(figures: Figure[], stated: number | undefined): Figure[] {
  const measured = figures.find(({ on }) => on === DURABLE_NATS)?.value
  const nats = measured ?? stated
  const against = measured === undefined ? `the stated ${stated} of NATS with fsync` : "NATS with fsync"
  return figures.flatMap(({ name, on, value }) =>
    nats && (on === "embedded" || on === "PostgreSQL")
      ? { name: `${name}, over ${against}`, on, value: value / nats, unit: "×" as const }
      : [],
  )
}
