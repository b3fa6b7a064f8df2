import assert from "node:assert/strict"
import { setImmediate as nextTurn, setTimeout as pause } from "node:timers/promises"
import { MIB } from "@crosstalk/protocol"
import { Flooder } from "@crosstalk/test/flooder"
import { type Session, stop } from "@crosstalk/test/machine"
import { ABUSES } from "../abuses.ts"
import type { DatabaseName, Lab } from "../lab.ts"
import { Crowd } from "../load/crowd.ts"
import { textsIn, uniqueText } from "../mail.ts"
import type { Figure, Measure } from "../measure.ts"
import { ranked, timed } from "../samples.ts"
import { SESSION_ENV } from "../stage.ts"
import { residentBytes } from "../usage.ts"

/** `burstMs` is long enough for the abuser to spend the time that anyone may take at full speed. */
const FULL = { sockets: 250, unreadEnvelopes: 50, quietMs: 2500, burstMs: 4000, abusedMs: 6000, restMs: 500 }
const QUICK = { sockets: 2, unreadEnvelopes: 1, quietMs: 0, burstMs: 0, abusedMs: 0, restMs: 0 }
const BETWEEN_ROUNDS_MS = 40

export const abuse: Measure = {
  name: "abuse",
  linuxOnly: true,
  async run(lab, quick) {
    const figures: Figure[] = []
    const names = Object.keys(ABUSES)
    // A process keeps the memory that it once needed, so each abuse gets a new relay.
    const groups = quick ? [names] : names.map((name) => [name])
    for (const on of lab.databases)
      for (const group of groups) figures.push(...(await onNewRelay(lab, on, group, quick ? QUICK : FULL)))
    return figures
  },
}

/** The abuser is a peer of the sender, who writes to a third person. Quiet rounds come before and after the abuse. */
async function onNewRelay(lab: Lab, on: DatabaseName, names: string[], plan: typeof FULL): Promise<Figure[]> {
  const crowd = await Crowd.gather(lab, on, 3)
  const sessions = await Promise.all([1, 2].map((index) => crowd.member(index).machine.session({ env: SESSION_ENV })))
  const rounds = (forMs: number): Promise<number[]> => roundsFor(forMs, sessions as [Session, Session])
  const memory = (): number => residentBytes(crowd.relay.process.pid as number) / MIB
  const { parts } = crowd.member(0)
  const figures: Figure[] = []
  await rounds(plan.quietMs)
  for (const name of names) {
    console.error(`  ${name}, on ${on}`)
    const quiet = await rounds(plan.quietMs)
    const before = memory()
    let peak = before
    const sampling = setInterval(() => {
      peak = Math.max(peak, memory())
    }, 20)
    const flooder = new Flooder(crowd.relay.url, parts)
    const steps = (await ABUSES[name]?.(flooder, plan)) ?? []
    let going = true
    const loops = steps.map(async (step) => {
      for (; going; await nextTurn()) await step().catch((error) => assert(!going, error))
    })
    const first = await rounds(plan.burstMs)
    const abused = await rounds(plan.abusedMs)
    going = false
    flooder.stop()
    await Promise.all(loops)
    await pause(plan.restMs)
    quiet.push(...(await rounds(plan.quietMs)))
    clearInterval(sampling)

    const ratio = (what: string, rank: number, times: number[]): Figure => {
      const value = ranked(rank, times) / ranked(rank, quiet)
      return { name: `${name}: ${what}`, on, value, unit: "×", samples: times.length }
    }
    figures.push(
      { name: `${name}: the relay grew`, on, value: peak - before, unit: "MiB" },
      { name: `${name}: quiet p50`, on, value: ranked(50, quiet), unit: "ms", samples: quiet.length },
      ratio("p50", 50, abused),
      ratio("p90", 90, abused),
      ratio("p50 at first", 50, first),
    )
  }
  await Promise.all(sessions.map((session) => stop(session.process, "SIGTERM")))
  await crowd.disperse()
  return figures
}

/** The time of each round of send, read and peers. There is always one. */
async function roundsFor(ms: number, [sender, reader]: [Session, Session]): Promise<number[]> {
  const times: number[] = []
  for (const end = performance.now() + ms; times.length === 0 || performance.now() < end; ) {
    const text = uniqueText(100)
    const [time] = await timed(async () => {
      assert.match(await sender.use("send", { to: "person2", text }), /^(stored|noticed) /)
      assert(textsIn(await reader.use("read")).includes(text), "The message was not read.")
      await sender.use("peers")
    })
    times.push(time)
    if (ms > 0) await pause(BETWEEN_ROUNDS_MS)
  }
  return times
}
