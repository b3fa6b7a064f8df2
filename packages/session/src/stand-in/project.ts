import { existsSync, readFileSync, statSync } from "node:fs"
import { readdir } from "node:fs/promises"
import { dirname, join, posix, resolve } from "node:path"
import {
  gitBytes,
  isCredentialFile,
  isIgnored,
  ownHits,
  pathInside,
  pathRules,
  projectRoot,
  realPathOf,
  repositoryAround,
  tryGit,
} from "@crosstalk/client"
import { badInput, MAX_SLICE_BYTES } from "@crosstalk/protocol"
import { textOf } from "./page.ts"

/** Outside a repository nothing is ignored, and the folder may be a whole home. */
const MAX_WALKED_FOLDERS = 10_000
const SUBMODULE_MODE = "160000"

export interface Listing {
  paths: string[]
  /** False if there were too many folders to look in them all. */
  complete: boolean
}

/** The files that a stand-in may see: those that a file slice may carry, less credential files. */
export class Project {
  readonly root: string
  readonly isRepository: boolean
  readonly #reasonToWithhold: (inside: string) => string | undefined

  private constructor(root: string, isRepository: boolean) {
    this.root = root
    this.isRepository = isRepository
    this.#reasonToWithhold = pathRules(root)
  }

  static async around(folder: string): Promise<Project> {
    return new Project(await projectRoot(folder), (await repositoryAround(folder)) !== undefined)
  }

  /** By its name alone, so that it also holds for paths in history. */
  allows(inside: string): boolean {
    return !this.#reasonToWithhold(inside) && !isCredentialFile(inside)
  }

  /** A path as the model typed it, from the root. The root itself is "". */
  inside(typed = ""): string {
    const inside = pathInside(this.root, resolve(this.root, typed.trim()))
    if (!this.allows(inside)) throw closed(typed)
    return inside
  }

  async read(typed: string): Promise<{ path: string; text: string }> {
    const real = realPathOf(join(this.root, this.inside(typed)))
    const path = real && pathInside(this.root, real)
    if (!path || !this.allows(path) || !statSync(real).isFile() || (await isIgnored(this.root, path)))
      throw closed(typed)
    const text = this.textAt(path)
    if (text === undefined) throw badInput(`${path} is binary, over 8 MiB or unreadable, so it is not shown.`)
    if (holdsPrivateKey(text)) throw closed(typed)
    return { path, text }
  }

  /** For a path from `list`. Undefined unless it is a text file that is reached through no symlink. */
  textAt(inside: string): string | undefined {
    const absolute = join(this.root, inside)
    if (realPathOf(absolute) !== absolute) return undefined
    try {
      const stats = statSync(absolute)
      return stats.isFile() && stats.size <= MAX_SLICE_BYTES ? textOf(readFileSync(absolute)) : undefined
    } catch {
      // The working session may delete a file at any time.
      return undefined
    }
  }

  /** The files at or under a path, sorted. The path is compared here, and never given to git. */
  async list(typed?: string): Promise<Listing> {
    const under = this.inside(typed)
    const paths: string[] = []
    const folders = [""]
    for (let next = 0; next < Math.min(folders.length, MAX_WALKED_FOLDERS); next++) {
      const folder = folders[next] as string
      for (const entry of await (folder ? this.#entriesBelow(folder) : entriesOf(this.root))) {
        const path = posix.join(folder, entry.replace(/\/$/, ""))
        if (!this.allows(path)) continue
        if (!entry.endsWith("/")) {
          if (isUnder(under, path)) paths.push(path)
        } else if (isUnder(under, path) || isUnder(path, under)) folders.push(path)
      }
    }
    if (under && paths.length === 0) throw closed(under)
    return { paths: paths.sort(), complete: folders.length <= MAX_WALKED_FOLDERS }
  }

  /** A nested repository is under the project's ignore rules as well as its own. One that git cannot open is empty. */
  async #entriesBelow(folder: string): Promise<string[]> {
    // The working session may delete a folder at any time.
    const entries = await entriesOf(join(this.root, folder)).catch(() => [])
    if (!this.isRepository) return entries
    // One path beyond a symlink would make git give up on them all.
    const direct = entries.filter((entry) => {
      const parent = dirname(join(this.root, folder, entry))
      return realPathOf(parent) === parent
    })
    const input = direct.map((entry) => `./${folder}/${entry}\0`).join("")
    const ignored = new Set((await tryGit(this.root, ["check-ignore", "-z", "--stdin"], { input }))?.split("\0"))
    return direct.filter((entry) => !ignored.has(`./${folder}/${entry}`))
  }
}

/** Such a file is a credential file whatever its name, and a model could be talked into encoding it past the scan. */
export function holdsPrivateKey(text: string): boolean {
  return ownHits(text).some(({ what }) => what === "a private key")
}

export function isUnder(folder: string, path: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`)
}

/** For a git command that is given `-z`. */
export async function gitRecords(folder: string, args: string[]): Promise<string[]> {
  return String(await gitBytes(folder, args))
    .split("\0")
    .slice(0, -1)
}

/** One error for every reason, so that it does not reveal which forbidden files exist. */
function closed(typed: string): Error {
  return badInput(
    `There is no file at ${typed} that you may see. Paths start at the project's root. Credential files, ignored files and anything outside the project are closed.`,
  )
}

/** A repository's files at every depth, or a plain folder's entries. What ends in a slash is still to be looked into. */
async function entriesOf(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, ".git"))) {
    const entries = await readdir(folder, { withFileTypes: true })
    return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
  }
  const listed = (...flags: string[]): Promise<string[]> => gitRecords(folder, ["ls-files", "-z", ...flags])
  const [staged, untracked, deleted] = await Promise.all([
    listed("--stage"),
    listed("--others", "--exclude-standard"),
    listed("--deleted"),
  ])
  const entries = new Set(untracked)
  for (const record of staged) {
    const path = record.slice(record.indexOf("\t") + 1)
    if (!record.startsWith(SUBMODULE_MODE)) entries.add(path)
    else if (realPathOf(join(folder, path, ".git")) === join(folder, path, ".git")) entries.add(`${path}/`)
  }
  for (const path of deleted) entries.delete(path)
  return [...entries]
}
