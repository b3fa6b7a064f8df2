import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs"
import { setTimeout as pause } from "node:timers/promises"
import { SECOND_MS } from "@crosstalk/protocol"
import { isRunning } from "../base/platform.ts"
import { PRIVATE_FILE } from "./files.ts"

const RENEW_MS = SECOND_MS
/** A holder that has not renewed for this long is frozen. Measured by the waiter's own clock. */
const STALE_MS = 5 * SECOND_MS
const POLL_MS = 50

/**
 * Keeps the processes of one machine from doing the same work at once. It only saves effort: `work` runs without the
 * lock if the disk will not take it, or once `keepWaiting` says no.
 */
export async function withAdvisoryLock(
  path: string,
  keepWaiting: () => boolean,
  work: () => Promise<void>,
): Promise<void> {
  if (!(await acquire(path, keepWaiting))) return work()
  const renewal = setInterval(() => attempt(() => utimesSync(path, new Date(), new Date())), RENEW_MS)
  try {
    await work()
  } finally {
    clearInterval(renewal)
    attempt(() => holderOf(path) === process.pid && rmSync(path))
  }
}

async function acquire(path: string, keepWaiting: () => boolean): Promise<boolean> {
  let seen = { renewedAt: 0, at: 0 }
  while (keepWaiting()) {
    const failure = attempt(() => writeFileSync(path, String(process.pid), { flag: "wx", mode: PRIVATE_FILE }))
    if (!failure) return true
    if (failure !== "EEXIST") {
      // A full disk makes the file, and takes none of its content.
      attempt(() => rmSync(path))
      return false
    }
    const stuck = attempt(() => {
      const renewedAt = statSync(path).mtimeMs
      if (renewedAt !== seen.renewedAt) seen = { renewedAt, at: performance.now() }
      const holder = holderOf(path)
      if ((holder && !isRunning(holder)) || performance.now() - seen.at > STALE_MS) rmSync(path)
    })
    if (stuck && stuck !== "ENOENT") return false
    await pause(POLL_MS)
  }
  return false
}

/** 0 while the holder has yet to write its process id. */
function holderOf(path: string): number {
  return Number(readFileSync(path, "utf8"))
}

/** Gives the code of the failure, if there is one. */
function attempt(step: () => void): string | undefined {
  try {
    step()
  } catch (error) {
    return (error as NodeJS.ErrnoException).code
  }
}
