import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { dirname } from "node:path"
import { parseJson, Refused } from "@crosstalk/protocol"
import type * as z from "zod"
import { type Content, makeFolder, replaceFile } from "../base/disk.ts"
import { syncFolder } from "../base/platform.ts"

/** The format version, written in every JSON file of the home folder. */
export const HOME_FORMAT = 1
export const PRIVATE_FILE = 0o600

export function makePrivateFolder(folder: string): void {
  const created = !existsSync(folder) && makeFolder(folder)
  if (created) syncFolder(dirname(created))
}

/** Gives `fallback` if the file or folder is not there, which another process may arrange at any moment. */
export function unlessMissing<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read()
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return fallback
    throw error
  }
}

/** As `unlessMissing`, for a path that is often missing: an exception costs far more than an existence check. */
export function ifPresent<Value>(path: string, read: (path: string) => Value, fallback: Value): Value {
  return statSync(path, { throwIfNoEntry: false }) ? unlessMissing(() => read(path), fallback) : fallback
}

export function jsonFilesIn(folder: string): string[] {
  return ifPresent(folder, (path) => readdirSync(path), [])
    .filter((name) => /^[\w-]+\.json$/.test(name))
    .sort()
}

/** `remedy` tells the user what to do if the file is damaged. With none, a damaged file counts as missing. */
export function readJson<Value>(path: string, schema: z.ZodType<Value>, remedy: string | undefined): Value | undefined {
  const bytes = unlessMissing(() => readFileSync(path), undefined)
  if (!bytes) return undefined
  const value = parseJson(schema, new TextDecoder().decode(bytes))
  if (value === undefined && remedy !== undefined) throw new Refused({ code: "damaged_file", path, remedy })
  return value
}

/** Readers see the old file or the new one, and the new one is on disk when this returns. */
export function writeJson(path: string, value: object): void {
  writeDurably(path, JSON.stringify({ format: HOME_FORMAT, ...value }))
}

export function writeDurably(path: string, content: Content): void {
  makePrivateFolder(dirname(path))
  replaceFile(path, content, { mode: PRIVATE_FILE, flush: true })
  syncFolder(dirname(path))
}
