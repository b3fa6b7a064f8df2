import { existsSync, readFileSync } from "node:fs"
import { badInput, MAX_LABEL_CHARS } from "@crosstalk/protocol"
import { git, gitPath, tryGit } from "./git.ts"
import { normaliseRemote } from "./workspace.ts"

/** `HEAD` is missing where the remote was added to an existing repository, or was empty when it was cloned. */
const DEFAULT_BRANCHES = ["HEAD", "main", "master", "trunk"]
const ASK_SECONDS = 10

export interface Remote {
  name: string
  /** As `normaliseRemote` names it. */
  repo: string
  /** The commit of each of its branches, as last fetched. */
  branches: Map<string, string>
}

/** Some commits, newest first, and those just outside that they build on. */
export interface Range {
  commits: string[]
  edge: string[]
}

export async function remotesOf(root: string): Promise<Remote[]> {
  const [listing, refs] = await Promise.all([
    git(root, ["remote", "-v"]),
    git(root, ["for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/remotes"]),
  ])
  const tips = refs.split("\n").map((line) => line.split(" "))
  return Array.from(listing.matchAll(/^(\S+)\t(.+) \(fetch\)/gm), ([, name = "", url = ""]) => ({
    name,
    repo: normaliseRemote(url).slice(-MAX_LABEL_CHARS),
    branches: new Map(
      tips.flatMap(([commit = "", ref = ""]) =>
        ref.startsWith(`${name}/`) ? [[ref.slice(name.length + 1), commit]] : [],
      ),
    ),
  }))
}

/** The project's own remotes, and not a deployment or a backup. The one that a team most likely shares is first. */
export function projectRemotes(all: Remote[]): Remote[] {
  const fetched = all.filter(({ branches }) => branches.size > 0)
  const usual = ["upstream", "origin"].flatMap((usualName) => fetched.filter(({ name }) => name === usualName))
  return usual.length > 0 ? usual : fetched
}

/**
 * What a clone knows of its remotes. A commit that is pushed is no secret, but a colleague may still be unable to
 * fetch it: it may be only in a fork, or on a branch that is deleted once it is squashed.
 */
export class Remotes {
  readonly root: string
  readonly all: Remote[]
  readonly project: Remote[]
  /** The name, on its remote, of the branch that HEAD's branch tracks. */
  readonly upstream: string | undefined
  /** Where a shallow clone's history stops. */
  readonly #shallow: string[]
  readonly #received: string[]

  /** `received` are commits that came from the person who is to get this work. */
  static async of(root: string, received: string[] = []): Promise<Remotes> {
    const [all, shallow, heads] = await Promise.all([
      remotesOf(root),
      gitPath(root, "shallow"),
      git(root, ["for-each-ref", "--format=%(HEAD)%(upstream:remotename) %(upstream:remoteref)", "refs/heads"]),
    ])
    const upstream = /^\*(?!\. )\S+ refs\/heads\/(.+)/m.exec(heads)?.[1]
    const roots = existsSync(shallow) ? (readFileSync(shallow, "utf8").match(/\w+/g) ?? []) : []
    return new Remotes(root, all, upstream, roots, received)
  }

  private constructor(
    root: string,
    all: Remote[],
    upstream: string | undefined,
    shallow: string[],
    received: string[],
  ) {
    this.root = root
    this.all = all
    this.project = projectRemotes(all)
    this.upstream = upstream
    this.#shallow = shallow
    this.#received = received
  }

  unpushed(tip: string): Promise<Range> {
    const tips = this.project.flatMap(({ branches }) => [...branches.values()])
    // A shallow clone of a tag or a commit has no remote branch, but the commits where it stops were fetched.
    return this.#range(tip, [...tips, ...this.#shallow, ...this.#received])
  }

  /** The latest commits of `tip` that are pushed, newest first. A merge can leave more than one. */
  async lastPushed(tip: string): Promise<string[]> {
    return this.latest((await this.unpushed(tip)).edge)
  }

  async latest(commits: string[]): Promise<string[]> {
    return commits.length > 1
      ? (await git(this.root, ["merge-base", "--independent", ...commits])).split("\n")
      : commits
  }

  /** Pushed commits whose files are most like those of `tips`. After a rebase, the upstream has the work's old form. */
  async pushedNear(tips: string[]): Promise<string[]> {
    const last = await Promise.all([...new Set(tips)].map((tip) => this.lastPushed(tip)))
    return [
      ...new Set([...last.flat(), ...this.project.flatMap(({ branches }) => branches.get(this.upstream ?? "") ?? [])]),
    ]
  }

  /** The commits of `tip` that some remote's default branch lacks. Undefined if this clone cannot tell, or lacks them. */
  async unmerged(tip: string): Promise<Range | undefined> {
    const [shared] = this.project
    if (!shared || !defaultOf(shared)) return undefined
    const defaults = [...new Set(this.all.flatMap((remote) => defaultOf(remote) ?? []))]
    const common =
      defaults.length > 1
        ? (await tryGit(this.root, ["merge-base", "--octopus", "--all", ...defaults]))?.split("\n")
        : defaults
    const range = common && (await this.#range(tip, common))
    return range?.commits.some((commit) => this.#shallow.includes(commit)) ? undefined : range
  }

  /**
   * The commits of `tip` that the shared remote lacks now, found by querying it. With `hopeful`, the receiver is also
   * assumed to have what they sent and the default branch of `origin`, as where a whole team works in one fork.
   */
  async unfetchable(tip: string, hopeful = false): Promise<Range> {
    const known = await this.#liveTips()
    if (hopeful) known.push(...this.#received, ...this.project.flatMap((remote) => defaultOf(remote) ?? []))
    const range = await this.#range(tip, known)
    const cut = range.commits.filter((commit) => this.#shallow.includes(commit))
    if (cut.length === 0) return range
    // A clone of a tag has no remote branch that contains these commits. If one
    // does, it was deleted or is only a fork's.
    const holders = ["for-each-ref", "--count=1", ...cut.map((commit) => `--contains=${commit}`), "refs/remotes"]
    if (await git(this.root, holders))
      throw badInput(
        "Not sent: this shallow clone starts at a commit that the shared remote may not have, so the work could not be built. Run git fetch --unshallow, or rebase it on the default branch.",
      )
    return this.#range(tip, [...known, ...cut])
  }

  /** A remote that cannot be reached is taken to be as it was last fetched. */
  async #liveTips(): Promise<string[]> {
    const [shared] = this.project
    if (!shared) return []
    const listing = await tryGit(this.root, ["ls-remote", "--heads", "--", shared.name], { seconds: ASK_SECONDS })
    const live = listing === undefined ? undefined : new Set(listing.match(/(?<=\trefs\/heads\/).+/g))
    return [...shared.branches].filter(([name]) => live?.has(name) ?? true).map(([, commit]) => commit)
  }

  async #range(tip: string, known: string[]): Promise<Range> {
    const input = known.map((commit) => `^${commit}\n`).join("")
    const walk = await git(this.root, ["rev-list", "--boundary", "--stdin", tip, "--"], { input })
    return { commits: walk.match(/^\w+/gm) ?? [], edge: walk ? (walk.match(/(?<=^-)\w+/gm) ?? []) : [tip] }
  }
}

export function defaultOf({ branches }: Remote): string | undefined {
  return DEFAULT_BRANCHES.map((name) => branches.get(name)).find(Boolean)
}
