import { closeSync, fdatasyncSync, fsyncSync, openSync, readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { PGlite } from "@electric-sql/pglite"
import { NodeFS } from "@electric-sql/pglite/nodefs"

/** The part of Emscripten's file system that is patched. A directory's stream has no descriptor. */
interface EmscriptenNodeFs {
  realPath(node: unknown): string
  tryFSOperation(operation: () => number): number
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown; flags: number }) => number }
}

/** Emscripten's O_ACCMODE and O_RDONLY, which are the same on every host. */
const ACCESS_MODE = 3
const READ_ONLY = 0

/** PGlite starts PostgreSQL with fsync off (`-F`), and its fdatasync does nothing. */
export const DURABLE_START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
  ...["-c", "wal_sync_method=fsync"],
]

/** PGlite's own file system has no fsync at all, so a power cut would lose acknowledged mail. */
export class DurableFs extends NodeFS {
  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...args)
    const addFsync = (module: unknown): void => {
      const fs = (module as { NODEFS: EmscriptenNodeFs }).NODEFS
      fs.stream_ops.fsync = ({ nfd, node, flags }) =>
        fs.tryFSOperation(() => {
          // Windows syncs only a handle that can write, and PostgreSQL also syncs files that it opened to read.
          if (nfd === undefined || (flags & ACCESS_MODE) === READ_ONLY) syncPath(fs.realPath(node))
          // As PostgreSQL does for its log: a file's times need not be on disk, and writing them doubles a commit's wait.
          else fdatasyncSync(nfd)
          return 0
        })
    }
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addFsync] } }
  }
}

export function syncTree(folder: string): void {
  for (const name of [...readdirSync(folder, { recursive: true, encoding: "utf8" }), "."]) syncPath(join(folder, name))
}

export function syncPath(path: string): void {
  const isDirectory = statSync(path).isDirectory()
  // Windows cannot sync a directory, and PostgreSQL's own port does not try.
  if (isDirectory && process.platform === "win32") return
  const descriptor = openSync(path, isDirectory ? "r" : "r+")
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}
