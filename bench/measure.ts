import type { Stage } from "./stage.ts"

export interface Figure {
  name: string
  value: number
  unit: "ms" | "bytes" | "×"
  samples?: number
  /** The most that `value` should be. */
  target?: number
  /** A peer's figure that is quoted, not measured in this run. */
  statedBaseline?: { peer: string; value: number }
}

export interface Measure {
  name: string
  /** Whether it is run once on each database. */
  usesDatabase: boolean
  /** Whether it needs a relay that holds no other measure's mail. */
  startsEmpty?: boolean
  /** Throws if what it timed did not really happen. */
  run(stage: Stage, quick: boolean): Promise<Figure[]>
}
