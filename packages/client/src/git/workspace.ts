import { existsSync, statSync } from "node:fs"
import { basename, join } from "node:path"
import { badInput, MAX_LABEL_CHARS } from "@crosstalk/protocol"
import { LRUCache } from "lru-cache"
import { userGitSettings } from "../base/settings.ts"
import type { GitAnswers } from "../store/git-answers.ts"
import { checkoutOf, gitFolderOf, sharedFolderOf } from "./checkouts.ts"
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
  readonly #checkouts: LRUCache<string, Checkout>

  constructor(folder: string, otherAccountAt: Workspace["otherAccountAt"] = () => undefined, answers?: GitAnswers) {
    this.#checkouts = new LRUCache({ max: CHECKOUTS_KEPT, memoMethod: (each) => new Checkout(each, answers) })
    this.start = folder
    this.folder = folder
    this.otherAccountAt = otherAccountAt
  }

  /** Empty for another account's repository. */
  async place(folder = this.folder): Promise<Place> {
    return this.otherAccountAt(folder) ? {} : this.#checkouts.memo(folder).place()
  }

  /** git's `user.email` here. Unless it is `fresh`, it may be an earlier answer. */
  commitEmail({ fresh }: { fresh: boolean }): Promise<string | undefined> {
    return this.#checkouts.memo(this.folder).email(fresh)
  }

  requireOwn(path: string): void {
    const other = this.otherAccountAt(path)
    if (other)
      throw badInput(
        `Nothing was done: ${path} belongs to another account, ${other}. Use a session that was started there, or a terminal there.`,
      )
  }
}

/** What git says of a folder. It is asked again only when its HEAD or its settings have changed. */
class Checkout {
  readonly #folder: string
  readonly #answers: GitAnswers | undefined
  #gitFolders: { own: string; shared: string } | undefined
  #known: { stamp: string; place: Promise<Place> } | undefined

  constructor(folder: string, answers: GitAnswers | undefined) {
    this.#folder = folder
    this.#answers = answers
  }

  async place(): Promise<Place> {
    const stamp = this.#stamp()
    if (!stamp) return {}
    if (this.#known?.stamp !== stamp) this.#known = { stamp, place: this.#lookUp(stamp) }
    return this.#known.place
  }

  async #lookUp(stamp: string): Promise<Place> {
    const [repo, branch] = (await this.#answer("place", stamp, () => this.#askPlace())) ?? []
    // git may come to accept the folder, as when the user declares it safe.
    if (repo === undefined) this.#known = undefined
    return repo === undefined ? {} : { repo, branch }
  }

  async #askPlace(): Promise<string[] | undefined> {
    const [remotes, branch] = await Promise.all([
      tryGit(this.#folder, ["remote", "-v"]),
      tryGit(this.#folder, ["symbolic-ref", "--short", "-q", "HEAD"], { mayFindNothing: true }),
    ])
    if (remotes === undefined || branch === undefined) return undefined
    const fetched = [...remotes.matchAll(/^(\S+)\t(.+) \(fetch\)/gm)]
    const remote = (fetched.find(([, name]) => name === "origin") ?? fetched[0])?.[2]
    const folderName = basename(this.#gitFolders?.shared.replace(/[/\\]?\.git$/, "") ?? "").toLowerCase()
    const repo = (remote ? normaliseRemote(remote) : folderName).slice(-MAX_LABEL_CHARS)
    return branch ? [repo, branch.slice(0, MAX_LABEL_CHARS)] : [repo]
  }

  async email(fresh: boolean): Promise<string | undefined> {
    const ask = async (): Promise<string[] | undefined> => {
      const email = await tryGit(this.#folder, ["config", "user.email"], { mayFindNothing: true })
      return email === undefined ? undefined : [email]
    }
    return (await (fresh ? ask() : this.#answer("email", this.#stamp() ?? "", ask)))?.[0]
  }

  #answer(question: string, stamp: string, ask: () => Promise<string[] | undefined>): Promise<string[] | undefined> {
    const { files, variables } = userGitSettings()
    return this.#answers?.to(`${question} ${this.#folder}`, `${stamp} ${stampOf(files)} ${variables}`, ask) ?? ask()
  }

  /** Undefined outside a repository. */
  #stamp(): string | undefined {
    const checkout = checkoutOf(this.#folder)
    if (!checkout) return undefined
    if (!this.#gitFolders) {
      const [own, shared] = [gitFolderOf(checkout), sharedFolderOf(checkout)]
      if (!own || !shared) return undefined
      this.#gitFolders = { own, shared }
    }
    const { own, shared } = this.#gitFolders
    return stampOf([join(own, "HEAD"), join(own, "reftable"), join(shared, "config")])
  }
}

function stampOf(paths: string[]): string {
  return paths
    .map((path) => (existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined))
    .map((stats) => `${stats?.ino} ${stats?.mtimeMs}`)
    .join()
}
