import { existsSync, statSync } from "node:fs"
import { basename, join, resolve } from "node:path"
import { badInput, MAX_LABEL_CHARS } from "@crosstalk/protocol"
import { LRUCache } from "lru-cache"
import { checkoutOf } from "./checkouts.ts"
import { tryGit } from "./git.ts"

const CHECKOUTS_KEPT = 16

export interface Place {
  repo?: string
  branch?: string
}

/** One name for every way of writing a remote, so that clones over SSH and HTTPS match. It keeps no credentials. */
export function normaliseRemote(remote: string): string {
  const url = /^[a-z][a-z+]+:\/\/(?:[^/]*@)?([^/]+?)(?::\d+)?\/(.+)$/i.exec(remote)
  const scp = /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)(.+)$/.exec(remote)
  const [, host, path] = url ?? scp ?? []
  const trimmed = (path ?? remote).replace(/[?#].*/, "").replace(/^\/+|[/\\]?(\.git)?[/\\]*$/g, "")
  // A remote on this disk is named by its last folder: the rest of the path means nothing to a peer.
  return (host ? `${host}/${trimmed}` : (trimmed.split(/[/\\]/).at(-1) ?? trimmed)).toLowerCase()
}

/**
 * What two clones of one repository have in common. The host is left out, since SSH aliases and mirrors rename it, and
 * so are the parts that Azure DevOps and Bitbucket Server put in only one of their two kinds of address.
 */
export function repositoryKey(repo: string): string {
  return repo.replace(/^[^/]+\/((v3|scm)\/(?=.+\/))?/, "").replace("/_git/", "/")
}

/** Where a person or their agent works. An agent can move, as into a worktree. */
export class Workspace {
  /** Where it began, which gives a session its name. */
  readonly start: string
  folder: string
  /** Names the account that the repository around a path is on, if that is another of this machine's. */
  readonly otherAccountAt: (path: string) => string | undefined
  readonly #checkouts = new LRUCache<string, Checkout>({
    max: CHECKOUTS_KEPT,
    memoMethod: (folder) => new Checkout(folder),
  })

  constructor(folder: string, otherAccountAt: Workspace["otherAccountAt"] = () => undefined) {
    this.start = folder
    this.folder = folder
    this.otherAccountAt = otherAccountAt
  }

  /** Empty for another account's repository. */
  async place(folder = this.folder): Promise<Place> {
    return this.otherAccountAt(folder) ? {} : this.#checkouts.memo(folder).place()
  }

  requireOwn(path: string): void {
    const other = this.otherAccountAt(path)
    if (other)
      throw badInput(
        `Nothing was done: ${path} belongs to another account, ${other}. Use a session that was started there, or a terminal there.`,
      )
  }
}

/** The repository and branch of a folder. git is asked again only when its HEAD or its settings have changed. */
class Checkout {
  readonly folder: string
  #gitDirs: Promise<string[] | undefined> | undefined
  #known: { stamp: string; place: Promise<Place> } | undefined

  constructor(folder: string) {
    this.folder = folder
  }

  async place(): Promise<Place> {
    if (!checkoutOf(this.folder)) return {}
    this.#gitDirs ??= this.#git("rev-parse", "--git-dir", "--git-common-dir").then((output) =>
      output?.split(/\r?\n/).map((path) => resolve(this.folder, path)),
    )
    const [own, common] = (await this.#gitDirs) ?? []
    if (!own || !common) {
      if (existsSync(join(this.folder, ".git"))) this.#gitDirs = undefined
      return {}
    }
    const stamp = [join(own, "HEAD"), join(own, "reftable"), join(common, "config")]
      .map((path) => statSync(path, { throwIfNoEntry: false }))
      .map((stats) => `${stats?.ino} ${stats?.mtimeMs}`)
      .join()
    if (this.#known?.stamp !== stamp) this.#known = { stamp, place: this.#ask(common) }
    return this.#known.place
  }

  async #ask(commonDir: string): Promise<Place> {
    const [remotes = "", branch] = await Promise.all([
      this.#git("remote", "-v"),
      this.#git("symbolic-ref", "--short", "-q", "HEAD"),
    ])
    const fetched = [...remotes.matchAll(/^(\S+)\t(.+) \(fetch\)/gm)]
    const remote = (fetched.find(([, name]) => name === "origin") ?? fetched[0])?.[2]
    const repo = remote ? normaliseRemote(remote) : basename(commonDir.replace(/[/\\]?\.git$/, "")).toLowerCase()
    return { repo: repo.slice(-MAX_LABEL_CHARS), branch: branch?.slice(0, MAX_LABEL_CHARS) }
  }

  #git(...args: string[]): Promise<string | undefined> {
    return tryGit(this.folder, args)
  }
}
