/** Writes that leave nothing behind when they fail. Hooks import this, so it loads nothing heavy. */
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { isHeldOpen } from "./platform.ts"

/** Whole, or in pieces. */
export type Content = string | Uint8Array | Iterable<string>

interface Options {
  mode?: number
  flush?: boolean
}

/** A reader holds a file for a moment, and a virus scanner for somewhat longer. */
const HELD_OPEN_PATIENCE_MS = 2000
const HELD_OPEN_RETRY_MS = 10
/** One block. Some file systems keep a smaller file in its inode, and take it when they are full. */
const PROBE_BYTES = 4096

/** Makes it and its parents, for their owner alone. Gives the first that it made. */
export function makeFolder(folder: string): string | undefined {
  try {
    return mkdirSync(folder, { recursive: true, mode: 0o700 })
  } catch (error) {
    // Node says ENOENT on a read-only disk. Making only the first missing folder throws the real cause.
    let first = folder
    while (dirname(first) !== first && !existsSync(dirname(first))) first = dirname(first)
    mkdirSync(first, { mode: 0o700 })
    throw error
  }
}

/** For a file that does not exist yet. A part of one is removed. */
export function createFile(path: string, content: Content, { mode, flush }: Options = {}): void {
  // If it cannot even be opened, whatever is there is someone else's.
  const descriptor = openSync(path, "wx", mode)
  try {
    try {
      const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : content
      for (const piece of pieces) writeFileSync(descriptor, piece)
      if (flush) fsyncSync(descriptor)
    } finally {
      closeSync(descriptor)
    }
  } catch (error) {
    rmSync(path, { force: true })
    throw about(path, error)
  }
}

/** Readers see the old file or the new one. */
export function replaceFile(path: string, content: Content, options?: Options): void {
  const draft = `${path}.${process.pid}_${process.hrtime.bigint()}.tmp`
  try {
    createFile(draft, content, options)
    renameOver(draft, path)
  } catch (error) {
    rmSync(draft, { force: true })
    throw about(path, error)
  }
}

/** On Windows it waits for other processes to close `to`. */
export function renameOver(from: string, to: string): void {
  for (const started = performance.now(); ; ) {
    try {
      renameSync(from, to)
      return
    } catch (error) {
      if (!isHeldOpen(error) || performance.now() - started > HELD_OPEN_PATIENCE_MS) throw about(to, error)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, HELD_OPEN_RETRY_MS)
    }
  }
}

/** Throws what a write in `folder` would throw. */
export function requireWritable(folder: string): void {
  const probe = join(folder, `probe.${process.pid}_${process.hrtime.bigint()}.tmp`)
  try {
    createFile(probe, new Uint8Array(PROBE_BYTES))
    rmSync(probe)
  } catch (error) {
    throw about(folder, error)
  }
}

/** Node names no file when a write fails, and a draft's name would mean nothing to the user. */
export function about(path: string, error: unknown): unknown {
  return Object.assign(error as Error, { path })
}
