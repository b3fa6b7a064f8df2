import { setTimeout as pause } from "node:timers/promises"

const PATIENCE_MS = 15_000
const INTERVAL_MS = 20

/** Resolves to whether the condition came true in time. */
export async function until(condition: () => boolean | Promise<boolean>, patienceMs = PATIENCE_MS): Promise<boolean> {
  const deadline = Date.now() + patienceMs
  while (!(await condition())) {
    if (Date.now() > deadline) return false
    await pause(INTERVAL_MS)
  }
  return true
}
