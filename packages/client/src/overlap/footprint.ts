import { type Footprint, type FootprintFile, MAX_FOOTPRINT_COMMITS, SHORT_HASH_CHARS } from "@crosstalk/protocol"
import { keyedHash } from "../identity/blind.ts"
import type { Change } from "./changes.ts"
import type { Work } from "./work.ts"

export type FootprintContent = Pick<Footprint, "changedAt" | "partial" | "commits" | "files">

/** Hashes as the owner of `salt` makes them. A hash of content covers its path, so only who can name it can test it. */
export class Hashes {
  readonly #salt: string

  constructor(salt: string) {
    this.#salt = salt
  }

  path(path: string): string {
    return this.#hash("path", path)
  }

  /** `content` is a blob's id, or the hash of a hunk's text. */
  content(path: string, content: string): string {
    return this.#hash("content", path, content)
  }

  #hash(...parts: string[]): string {
    return keyedHash(this.#salt, parts).slice(0, SHORT_HASH_CHARS)
  }
}

export function footprintOf({ changedAt, partial, commits, changes }: Work, hashes: Hashes): FootprintContent {
  const files = changes.map((change) => fileOf(change, hashes))
  return { changedAt, partial, commits: commits.slice(0, MAX_FOOTPRINT_COMMITS), files }
}

function fileOf({ path, oldPath, base, result, hunks, uncommitted }: Change, hashes: Hashes): FootprintFile {
  return {
    path: hashes.path(oldPath),
    renamedTo: path === oldPath ? undefined : hashes.path(path),
    base,
    result: result && hashes.content(oldPath, result),
    hunks: Array.isArray(hunks)
      ? hunks.map(({ start, end, text }) => [start, end, hashes.content(oldPath, text)])
      : hunks,
    uncommitted,
  }
}
