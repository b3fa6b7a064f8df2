import { execFile } from "node:child_process"
import { existsSync } from "node:fs"
import { devNull } from "node:os"
import { dirname, join, resolve } from "node:path"
import { promisify } from "node:util"
import { badInput, MAX_SLICE_BYTES } from "@crosstalk/protocol"
import { gitEnvironment } from "./settings.ts"
import { oneLine } from "./text/fence.ts"

export interface GitOptions {
  input?: Uint8Array | string
  env?: Record<string, string>
  /** Past this much output git is stopped, and `what` is refused as too large. */
  limit?: { what: string }
}

/** Settings of the user's that would change what plumbing prints, or stop it. */
const NEUTRAL = [
  "core.quotePath=false",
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

export async function gitBytes(
  folder: string,
  args: string[],
  { input, env, limit }: GitOptions = {},
): Promise<Buffer> {
  const running = promisify(execFile)("git", [...NEUTRAL.flatMap((setting) => ["-c", setting]), ...args], {
    cwd: folder,
    env: { ...gitEnvironment(), ...env },
    encoding: "buffer",
    maxBuffer: limit ? MAX_SLICE_BYTES : Number.POSITIVE_INFINITY,
    windowsHide: true,
  })
  running.child.stdin?.on("error", () => {}).end(input)
  try {
    return (await running).stdout
  } catch (error) {
    const { code, stderr } = error as { code?: string | number; stderr?: Buffer }
    if (code === "ENOENT") throw badInput("This needs git, and there is none on the PATH.")
    if (limit && code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") throw tooLargeForASlice(limit.what)
    throw badInput(
      `git ${args.find((word) => /^[a-z-]+$/.test(word) && word[0] !== "-")} failed: ${oneLine(String(stderr)).slice(0, 300).trim()}`,
    )
  }
}

export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(folder, args, options)).toString().trim()
}

/** For questions whose answer may be "not a repository", "not set" or "no git here". */
export function tryGit(folder: string, args: string[], options?: GitOptions): Promise<string | undefined> {
  return git(folder, args, options).catch(() => undefined)
}

/** Undefined only if there is none. One that git will not open, such as another user's, throws git's reason. */
export async function repositoryAround(folder: string): Promise<string | undefined> {
  return hasGitAbove(resolve(folder)) ? git(folder, ["rev-parse", "--show-toplevel"]) : undefined
}

function hasGitAbove(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && hasGitAbove(dirname(folder)))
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

export function commitOf(root: string, ref: string): Promise<string | undefined> {
  return tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`])
}

export function emptyTree(root: string): Promise<string> {
  return git(root, ["hash-object", "-t", "tree", "--stdin"])
}

export function tooLargeForASlice(what: string): Error {
  return badInput(
    `Not sent: ${what} is over the limit of 8 MiB for a slice. Send less, or push it and name the branch.`,
  )
}
