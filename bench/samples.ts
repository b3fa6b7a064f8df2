import type { Figure } from "./measure.ts"
import { offerTurn } from "./turns.ts"

/** How long `work` took, in milliseconds, and what it gave. */
export async function timed<Value>(work: () => Promise<Value>): Promise<[number, Value]> {
  const start = performance.now()
  const value = await work()
  return [performance.now() - start, value]
}

/** Takes `count` samples, one after another, after a tenth as many that are thrown away. */
export async function sample<Value>(count: number, take: () => Promise<Value>): Promise<Value[]> {
  const warmUp = Math.floor(count / 10)
  const samples: Value[] = []
  while (samples.length < warmUp + count) {
    await offerTurn()
    samples.push(await take())
  }
  return samples.slice(warmUp)
}

/** By nearest rank, so the value is always one that was seen. */
export function ranked(rank: number, values: number[]): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil((rank / 100) * values.length) - 1]
  if (value === undefined) throw new Error("There were no samples.")
  return value
}

export function percentile(name: string, rank: number, times: number[]): Figure {
  return { name: `${name}, p${rank}`, value: ranked(rank, times), unit: "ms", samples: times.length }
}

/** The median of each step of some rounds, named by the step and `size`. */
export function medians(rounds: Record<string, number>[], size: string): Figure[] {
  return Object.keys(rounds[0] ?? {}).map((step) =>
    percentile(
      `${step}, ${size}`,
      50,
      rounds.flatMap((round) => round[step] ?? []),
    ),
  )
}
