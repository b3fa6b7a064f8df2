import type { DatabaseName, Lab } from "./lab.ts"
import type { Stage } from "./stage.ts"
import { inTurns } from "./turns.ts"

export interface Figure {
  name: string
  /** The database or the peer. */
  on?: string
  value: number
  unit: "ms" | "µs" | "s" | "/s" | "bytes" | "KiB" | "MiB" | "×"
  samples?: number
  /** The older release's value, and this one's over it. */
  older?: { value: number; ratio: number }
  /** A peer's figure that is quoted, not measured in this run. */
  statedBaseline?: { peer: string; value: number }
}

export interface Measure {
  name: string
  /** Whether it reads /proc, or needs a network namespace. */
  linuxOnly?: boolean
  /** Throws if what it timed did not really happen. */
  run(lab: Lab, quick: boolean): Promise<Figure[]>
}

type Scene = (stage: Stage, quick: boolean) => Promise<Figure[]>

/** Only `shared` relays hold another measure's mail. A `distant` one is behind a delay. */
type Relays = "shared" | "fresh" | "distant"

/** On one database straight after the other, so that a busy minute slows both. */
export function onEachDatabase(scene: Scene, relays: Relays = "shared"): Measure["run"] {
  return async (lab, quick) => {
    const figures: Figure[] = []
    for (const on of lab.databases)
      figures.push(
        ...(await onEachRelease(lab, on, relays, (stage) => scene(stage, quick))).map((figure) => ({ ...figure, on })),
      )
    return figures
  }
}

/** For what the database has no part in. */
export function once(scene: Scene, relays: Relays = "shared"): Measure["run"] {
  return (lab, quick) => onEachRelease(lab, "embedded", relays, (stage) => scene(stage, quick))
}

async function onEachRelease(
  lab: Lab,
  database: DatabaseName,
  relays: Relays,
  scene: (stage: Stage) => Promise<Figure[]>,
): Promise<Figure[]> {
  const stages: Stage[] = []
  for (const release of lab.releases) stages.push(await lab[`${relays}Stage`](database, release))
  const [current = [], older = []] = await inTurns(stages.map((stage) => () => scene(stage)))
  if (relays !== "shared") await Promise.all(stages.map((stage) => stage.close()))
  return current.map((figure) => {
    const value = older.find(({ name }) => name === figure.name)?.value
    return value === undefined ? figure : { ...figure, older: { value, ratio: figure.value / value } }
  })
}
