import type { Writable } from "node:stream"

/** Call it before a write. All that is written to the stream before the next tick then goes out in one system call. */
export function corkForThisTick(stream: Writable): void {
  if (stream.writableCorked > 0) return
  stream.cork()
  process.nextTick(() => stream.uncork())
}
