/**
 * Runs a bundle from the bytecode that an earlier run left, which halves a command's time. Node's own compile
 * cache needs Node 22, and keeps only a file's top level. The launcher imports this, so it loads nothing heavy.
 */
import { readFileSync, statSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { Script } from "node:vm"
import { crc32 } from "node:zlib"
import { makeFolder, replaceFile } from "../base/disk.ts"
import { accountFolders } from "./account-folders.ts"
import { homePath } from "./home.ts"

const CHECKSUM_BYTES = 4
/** By then a process that lives on has compiled what it starts with, and V8 has discarded none of it. */
const SAVE_AFTER_MS = 2000

/** Gives the bundle's exports. Each `use` has a cache of its own, since only the functions that ran are kept. */
export function runBundle<Exports>(file: string, home: string, use: string, saveAfterMs = SAVE_AFTER_MS): Exports {
  const source = readFileSync(file)
  const path = join(homePath(home, "codeCache"), `${use}.bytecode`)
  // V8 checks only its own version and the source's length, and would crash on damaged bytecode.
  const origin = crc32(source, crc32([process.version, process.platform, process.arch, process.execPath].join()))
  const cachedData = isOwn(home) && isOwn(path) ? readCache(path, origin) : undefined
  // The build makes it ASCII, so it needs no decoding.
  const script = new Script(source.toString("latin1"), { filename: file, cachedData })

  if (!cachedData || script.cachedDataRejected) {
    const save = (): void => {
      process.off("exit", save)
      // A failed command may be a typing error. Someone who has not joined, such as a bot, is left no files.
      if (!process.exitCode && isOwn(home) && accountFolders(home).length > 0)
        writeCache(path, origin, script.createCachedData())
    }
    process.on("exit", save)
    setTimeout(save, saveAfterMs).unref()
  }
  const module = { exports: {} }
  script.runInThisContext()(module, createRequire(file))
  return module.exports as Exports
}

/** False if it is missing. Bytecode is code, so that of another user must not run, least of all under `sudo`. */
function isOwn(path: string): boolean {
  try {
    const { uid } = statSync(path)
    // Windows has no user ids, and keeps a profile to its user.
    return uid === (process.getuid?.() ?? uid)
  } catch {
    return false
  }
}

function readCache(path: string, origin: number): Buffer | undefined {
  try {
    const stored = readFileSync(path)
    const bytecode = stored.subarray(CHECKSUM_BYTES)
    return stored.readUInt32BE() === crc32(bytecode, origin) ? bytecode : undefined
  } catch {
    return undefined
  }
}

function writeCache(path: string, origin: number, bytecode: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES)
  checksum.writeUInt32BE(crc32(bytecode, origin))
  try {
    makeFolder(dirname(path))
    replaceFile(path, Buffer.concat([checksum, bytecode]), { mode: 0o600 })
  } catch {
    // A full or read-only disk costs only time.
  }
}
