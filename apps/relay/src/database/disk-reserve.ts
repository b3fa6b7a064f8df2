import { statfsSync } from "node:fs"
import { MIB } from "@crosstalk/protocol"

/** Disk space that new mail may not use, so that reading, receipts and expiry go on while the disk is nearly full. */
export const RESERVE_BYTES = 64 * MIB
/** Needed to restart after an abort: PostgreSQL aborts again if it cannot extend its write-ahead log. */
export const RECOVERY_BYTES = 32 * MIB

/** Says what is wrong if the folder's disk has less than `bytes` free. */
export function shortage(folder: string, bytes: number): string | undefined {
  const { bavail, bsize, blocks } = statfsSync(folder)
  // Some network file systems report no size at all.
  if (blocks === 0 || bavail * bsize >= bytes) return undefined
  return `The disk that holds ${folder} has less than ${bytes / MIB} MiB free.`
}

/** A `shortage` check that is cheap enough for every send: the result is cached for one turn of the event loop. */
export function shortageOfReserve(folder: string): () => string | undefined {
  let seen: { shortage: string | undefined } | undefined
  return () => {
    if (!seen) {
      seen = { shortage: shortage(folder, RESERVE_BYTES) }
      setImmediate(() => {
        seen = undefined
      })
    }
    return seen.shortage
  }
}
