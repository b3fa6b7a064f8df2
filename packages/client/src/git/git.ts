import { execFile } from "node:child_process"
import { existsSync } from "node:fs"
import { devNull } from "node:os"
import { resolve } from "node:path"
import { promisify } from "node:util"
import { badInput, failure, MAX_SLICE_BYTES } from "@crosstalk/protocol"
import { oneLine } from "../base/harmless.ts"
import { findBinary } from "../base/platform.ts"
import { currentSearchPath, gitEnvironment } from "../base/settings.ts"
import { compareVersions } from "../base/version.ts"
import { checkoutOf } from "./checkouts.ts"

export interface GitOptions {
  input?: Uint8Array | string
  env?: Record<string, string>
  /** Past this much output git is stopped, and `what` is refused as too large. */
  limit?: { what: string; bytes?: number }
  /** Contacts no remote. What a partial clone lacks is then an error. */
  offline?: boolean
  /** The command exits with 1 when it finds nothing, and that is no failure. */
  mayFindNothing?: boolean
  /** How long git may take. */
  seconds?: number
}

/** Settings of the user's that would change what plumbing prints, or stop it. */
const NEUTRAL = [
  "apply.ignoreWhitespace=no",
  "core.quotePath=false",
  "core.useReplaceRefs=false",
  "core.safecrlf=false",
  "core.splitIndex=false",
  "diff.suppressBlankEmpty=false",
  "log.showSignature=false",
  "i18n.logOutputEncoding=UTF-8",
  "submodule.recurse=false",
  // A project can keep these programs in its tree, and the tree of a handoff is the sender's.
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=",
]

/** For a partial clone, which fetches any object that it is asked about. Older gits know only the second variable. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" }
const DEFAULT_SECONDS = 60
const OLDEST_GIT = "2.27"
/** How git exits on an option that it does not know. */
const USAGE_ERROR = 129

export async function gitBytes(folder: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const { input, env, limit, offline, seconds = DEFAULT_SECONDS } = options
  const program = findBinary("git", currentSearchPath())
  if (!program) throw failure("git_failed", "This needs git, and there is none on the PATH.")
  const running = promisify(execFile)(program, [...NEUTRAL.flatMap((setting) => ["-c", setting]), ...args], {
    cwd: folder,
    env: { ...gitEnvironment(), ...(offline && OFFLINE), ...env },
    encoding: "buffer",
    maxBuffer: limit ? (limit.bytes ?? MAX_SLICE_BYTES) : Number.POSITIVE_INFINITY,
    timeout: seconds * 1000,
    windowsHide: true,
  })
  // If git ends before reading its input, its exit status says why.
  running.child.stdin?.on("error", () => {}).end(input)
  try {
    return (await running).stdout
  } catch (error) {
    const { code, killed, stderr } = error as { code?: string | number; killed?: boolean; stderr?: Buffer }
    if (code === 1 && options.mayFindNothing) return Buffer.alloc(0)
    const command = `git ${args.find((word) => /^[a-z][a-z-]*$/.test(word))}`
    if (code === "ENOENT" && !existsSync(folder)) throw failure("file_failed", `${folder} is gone.`)
    if (limit && code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") throw tooLargeForASlice(limit.what)
    if (killed) throw because("timeout", `${command} did not finish in ${seconds} seconds, and was stopped.`)
    if (code === USAGE_ERROR && args[0] !== "version") await requireRecentGit(folder)
    throw failure("git_failed", `${command} failed: ${oneLine(String(stderr)).slice(0, 300).trim()}`)
  }
}

async function requireRecentGit(folder: string): Promise<void> {
  const version = /\d+\.\d+/.exec(await git(folder, ["version"]))?.[0]
  if (version && compareVersions(version, OLDEST_GIT) < 0)
    throw failure("git_failed", `This needs git ${OLDEST_GIT} or later, and the one on the PATH is ${version}.`)
}

/** The records of a command that was given `-z`. */
export async function gitRecords(folder: string, args: string[], options?: GitOptions): Promise<string[]> {
  return String(await gitBytes(folder, args, options))
    .split("\0")
    .filter(Boolean)
}

export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(folder, args, options)).toString().trim()
}

/** For questions whose answer may be "not a repository", "not set" or "no git here". */
export function tryGit(folder: string, args: string[], options?: GitOptions): Promise<string | undefined> {
  // Callers ask questions to which git answers no by failing.
  return git(folder, args, options).catch(() => undefined)
}

/** Undefined only if there is none. One that git will not open, such as another user's, throws git's reason. */
export async function repositoryAround(folder: string): Promise<string | undefined> {
  return checkoutOf(folder) ? git(folder, ["rev-parse", "--show-toplevel"]) : undefined
}

/** Where git keeps one of its own files, which differs between worktrees. */
export async function gitPath(root: string, name: string): Promise<string> {
  return resolve(root, await git(root, ["rev-parse", "--git-path", name]))
}

export async function repositoryRoot(folder: string, neededFor: string): Promise<string> {
  const root = await repositoryAround(folder)
  if (!root) throw badInput(`${neededFor} needs a git repository, and ${folder} is not in one.`)
  return root
}

/** Undefined unless this clone already has it. */
export async function commitOf(root: string, ref: string): Promise<string | undefined> {
  if (/^[-^]/.test(ref)) return undefined
  return tryGit(root, ["rev-parse", "--verify", "--quiet", `${ref}^{commit}`], { offline: true })
}

export function emptyTree(root: string): Promise<string> {
  return git(root, ["hash-object", "-t", "tree", "--stdin"])
}

/** The folders of all the repository's worktrees, the main one first, each with the branch that it has checked out. */
export async function worktreesOf(root: string): Promise<{ folder: string; branch?: string }[]> {
  return (await git(root, ["worktree", "list", "--porcelain"])).split("\n\n").map((entry) => ({
    folder: resolve(/^worktree (.*)/.exec(entry)?.[1] ?? root),
    branch: /^branch refs\/heads\/(.*)/m.exec(entry)?.[1],
  }))
}

type Cause = "timeout" | "too_large"

function because(cause: Cause, message: string): Error {
  return failure(cause === "timeout" ? "git_failed" : "bad_input", message, { cause })
}

export function failedFor(cause: Cause, error: unknown): boolean {
  return error instanceof Error && error.cause === cause
}

export function tooLargeForASlice(what: string): Error {
  return because(
    "too_large",
    `Not sent: ${what} is over the limit of 8 MiB for a slice. Send less, or push it and name the branch.`,
  )
}
