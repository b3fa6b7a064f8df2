import { commitOf, emptyTree, git, gitBytes, plural, tryGit } from "@crosstalk/client"
import { badInput } from "@crosstalk/protocol"
import { linesOf } from "./page.ts"
import { gitRecords, holdsPrivateKey, isUnder, type Project } from "./project.ts"

/** A name or a hash, and steps to its ancestors. The rest of git's syntax reaches files, reflogs and other refs. */
const REVISION = /^[\p{L}\p{N}_][\p{L}\p{N}_./+#@-]*(?:[~^]\d*)*$/u
/** HEAD is missing until the first commit. */
const TIPS = ["--ignore-missing", "HEAD", "--remotes"]
const LOG = ["log", "--no-color", "--no-notes", "--no-patch", "--date=iso", "--decorate-refs=refs/remotes/"]
/** No setting can make plumbing run another program for a diff. */
const DIFF = ["-r", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"]
/** Limited because the files' paths go on a command line. */
const MAX_PATCHED_FILES = 100

export interface LogQuery {
  revision?: string
  path?: string
  message?: string
  skip?: number
  count: number
}

interface ChangedFile {
  /** Two for a rename: the old one first. */
  paths: string[]
  counts: string
}

/** Two commits, or a commit and the working tree. No `before` means that nothing came before. */
interface Span {
  before: string | undefined
  after?: string
}

/** The commits of HEAD and of the remotes' branches, and uncommitted work. No stash, and no other local branch. */
export class History {
  readonly #project: Project
  readonly #root: string

  constructor(project: Project) {
    if (!project.isRepository) throw badInput("This folder is not a git repository, so it has no history.")
    this.#project = project
    this.#root = project.root
  }

  async branch(): Promise<string> {
    const name = await tryGit(this.#root, ["symbolic-ref", "--quiet", "--short", "HEAD"])
    const unpushed = await tryGit(this.#root, ["rev-list", "--count", "HEAD", "--not", "--remotes", "--"])
    const state = unpushed === undefined ? "no commit yet" : `${plural(Number(unpushed), "commit")} not pushed`
    return `${name ? `On branch ${name}` : "On no branch"}, with ${state}.`
  }

  /** One line a commit, newest first. */
  async log({ revision, path, message, skip = 0, count }: LogQuery): Promise<string[]> {
    const inside = this.#project.inside(path)
    const tips = revision ? [await this.#commit(revision)] : TIPS
    const filters = message ? ["--fixed-strings", "--regexp-ignore-case", `--grep=${message}`] : []
    const args = [...LOG, "--format=%h %ad %an%d: %s", `--skip=${skip}`, `--max-count=${count}`, ...filters, ...tips]
    return linesOf(await git(this.#root, ["--literal-pathspecs", ...args, "--", ...(inside ? [inside] : [])]))
  }

  /** A merge is shown against its first parent. */
  async commit(revision: string, path?: string): Promise<string[]> {
    const after = await this.#commit(revision)
    const span = { before: await commitOf(this.#root, `${after}^`), after }
    const heading = await git(this.#root, [...LOG, "--format=%h %ad %an%d%n%B", "--max-count=1", after, "--"])
    const files = await this.#changedFiles(span, path)
    return [...linesOf(heading), "", ...summary(files), ...(await this.#patch(span, files.shown))]
  }

  /** The working tree against HEAD, or against the point where HEAD left `since`. */
  async uncommitted(options: { since?: string; path?: string; patch: boolean }): Promise<string[]> {
    const { since, path, patch } = options
    const span = { before: since ? await this.#forkPoint(since) : await commitOf(this.#root, "HEAD") }
    const under = this.#project.inside(path)
    const files = await this.#changedFiles(span, path)
    const untracked = (await gitRecords(this.#root, ["ls-files", "-z", "--others", "--exclude-standard"]))
      .filter((file) => isUnder(under, file) && this.#project.allows(file))
      .map((file) => `${file} (new and untracked: read it)`)
    return [...summary(files), ...untracked, ...(patch ? await this.#patch(span, files.shown) : [])]
  }

  async #commit(typed: string): Promise<string> {
    const commit = REVISION.test(typed.trim()) && (await commitOf(this.#root, typed.trim()))
    if (commit && !(await git(this.#root, ["rev-list", "--max-count=1", commit, "--not", ...TIPS, "--"]))) return commit
    throw badInput(`${typed} is not a commit in the history of HEAD or of a remote's branch.`)
  }

  async #forkPoint(since: string): Promise<string> {
    const base = await tryGit(this.#root, ["merge-base", await this.#commit(since), "HEAD"])
    if (!base) throw badInput(`HEAD shares no history with ${since}.`)
    return base
  }

  async #diff({ before, after }: Span, ...flags: string[]): Promise<string[]> {
    const sides = [before ?? (await emptyTree(this.#root)), ...(after ? [after] : [])]
    return ["--literal-pathspecs", after ? "diff-tree" : "diff-index", ...DIFF, ...flags, ...sides, "--"]
  }

  async #numstat(span: Span, ...flags: string[]): Promise<ChangedFile[]> {
    const records = await gitRecords(this.#root, await this.#diff(span, "--numstat", "-z", ...flags))
    const files: ChangedFile[] = []
    for (let next = 0; next < records.length; next++) {
      const [, added, deleted, path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(records[next] as string) ?? []
      const paths = path ? [path] : [records[++next] as string, records[++next] as string]
      files.push({ paths, counts: added === "-" ? "binary" : `+${added} -${deleted}` })
    }
    return files
  }

  /** Looks at the whole change even for one path: a rename is seen only with both of its names. */
  async #changedFiles(span: Span, typed: string | undefined): Promise<{ shown: ChangedFile[]; closed: number }> {
    const under = this.#project.inside(typed)
    const [all, isClosed] = await Promise.all([this.#numstat(span), this.#closedPaths(span)])
    const closed = all.filter(({ paths }) => paths.some(isClosed)).flatMap(({ paths }) => paths)
    // Where a file gave way to a folder, its path would also select the closed files in that folder.
    const unsafe = new Set(closed.flatMap(withFolders))
    const open = all.filter(({ paths }) => !paths.some((path) => unsafe.has(path)))
    const shown = open.filter(({ paths }) => paths.some((path) => isUnder(under, path)))
    return { shown, closed: under ? 0 : all.length - open.length }
  }

  /** A path in history is off limits if its name, today's ignore rules, or its file's current name rules it out. */
  async #closedPaths({ before, after }: Span): Promise<(path: string) => boolean> {
    const commits = [before, after].filter((commit) => commit !== undefined)
    const ignoredWith = (...flags: string[]): Promise<string[]> =>
      gitRecords(this.#root, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard", ...flags])
    const tracked = new Set(await ignoredWith())
    const closed = new Set<string>()
    for (const commit of commits) {
      const [ignored, renamed] = await Promise.all([
        ignoredWith(`--with-tree=${commit}`),
        this.#numstat({ before: commit }, "--cached", "--diff-filter=R"),
      ])
      for (const path of ignored) if (!tracked.has(path)) closed.add(path)
      for (const { paths } of renamed) if (!this.#project.allows(paths[1] as string)) closed.add(paths[0] as string)
    }
    return (path) => closed.has(path) || !this.#project.allows(path)
  }

  async #patch(span: Span, files: ChangedFile[]): Promise<string[]> {
    if (files.length === 0) return []
    if (files.length > MAX_PATCHED_FILES) return ["", "[Too many files for one patch. Name a path.]"]
    const args = [...(await this.#diff(span, "--patch")), ...files.flatMap(({ paths }) => paths)]
    const patch = await gitBytes(this.#root, args, { limit: { what: "the patch" } }).catch(() => undefined)
    if (!patch) return ["", "[The patch is over 8 MiB, or git could not make it. Name a path, or read the file.]"]
    const sections = String(patch).split(/^(?=diff --git )/m)
    return ["", ...sections.flatMap((text) => (holdsPrivateKey(text) ? "[A key file is left out.]" : linesOf(text)))]
  }
}

function summary({ shown, closed }: { shown: ChangedFile[]; closed: number }): string[] {
  const lines = shown.map(({ paths, counts }) => `${paths.join(" => ")} (${counts})`)
  return closed > 0 ? [...lines, `[${plural(closed, "closed file")} left out.]`] : lines
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
function withFolders(path: string): string[] {
  return path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"))
}
