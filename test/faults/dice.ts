import { createHash } from "node:crypto"

/** Gives a whole number below `bound`. The same seed gives the same series. */
export type Dice = (bound: number) => number

export function dice(seed: string): Dice {
  let thrown = 0
  return (bound) => createHash("sha256").update(`${seed}:${thrown++}`).digest().readUInt32BE() % bound
}

export function nth<Item>(items: readonly Item[], index: number): Item {
  return items[index % items.length] as Item
}
