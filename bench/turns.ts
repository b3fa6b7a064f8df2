/** Lets two releases run one scene in turns, so that a busy moment slows both and neither slows the other. */
import { setTimeout as pause } from "node:timers/promises"

/** Long enough for a series of short samples to run with warm caches. */
const TURN_MS = 250

/** Only one scene runs at a time, so whoever calls into this file is the one whose turn it is. */
const waiting: (() => void)[] = []
let takenAt: number | undefined

async function takeTurn(): Promise<void> {
  if (takenAt !== undefined) await new Promise<void>((resolve) => waiting.push(resolve))
  takenAt = performance.now()
}

function endTurn(): void {
  const next = waiting.shift()
  if (next) next()
  else takenAt = undefined
}

export function inTurns<Value>(scenes: (() => Promise<Value>)[]): Promise<Value[]> {
  return Promise.all(scenes.map((scene) => takeTurn().then(scene).finally(endTurn)))
}

/** Call it between two samples. */
export async function offerTurn(): Promise<void> {
  if (takenAt === undefined || waiting.length === 0 || performance.now() - takenAt < TURN_MS) return
  endTurn()
  await takeTurn()
}

/** Waits in a scene, while the other release runs. */
export async function sitOut(ms: number): Promise<void> {
  endTurn()
  await pause(ms)
  await takeTurn()
}
