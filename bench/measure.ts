import type { Lab } from "./lab.ts"
import type { Stage } from "./stage.ts"

export interface Figure {
  name: string
  /** The database or the peer. */
  on?: string
  value: number
  unit: "ms" | "µs" | "s" | "/s" | "bytes" | "KiB" | "MiB" | "×"
  samples?: number
  atMost?: number
  atLeast?: number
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

/** On one database straight after the other, so that a busy minute slows both. `fresh` relays hold no other measure's mail. */
export function onEachDatabase(scene: Scene, relays: "shared" | "fresh" = "shared"): Measure["run"] {
  return async (lab, quick) => {
    const figures: Figure[] = []
    for (const on of lab.databases) {
      const stage = await (relays === "fresh" ? lab.freshStage(on) : lab.sharedStage(on))
      figures.push(...(await scene(stage, quick)).map((figure) => ({ ...figure, on })))
      if (relays === "fresh") await stage.close()
    }
    return figures
  }
}

/** For what the database has no part in. */
export function once(scene: Scene): Measure["run"] {
  return async (lab, quick) => scene(await lab.sharedStage("embedded"), quick)
}
