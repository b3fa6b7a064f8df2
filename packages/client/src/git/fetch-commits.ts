import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { failure } from "@crosstalk/protocol"
import { commitOf, failedFor, git, tryGit } from "./git.ts"
import type { Remote } from "./remotes.ts"

/** Only version 2 of git's protocol serves a commit that is no branch's tip, and git 2.27 does not choose it. */
const FETCH = ["-c", "protocol.version=2", "fetch", "--quiet"]
/** Limited because the commit ids go on a command line. */
const MAX_ASKED_FOR = 100

/**
 * Puts the sender's commits in the repository, where nothing refers to them yet. Gives the first commit that is still
 * missing, if one is. Only `remotes` are asked for commits by id.
 */
export async function fetchCommits(
  root: string,
  wanted: string[],
  bundle: Buffer | undefined,
  remotes: Remote[],
): Promise<string | undefined> {
  const header = bundle?.toString("latin1", 0, bundle.indexOf("\n\n"))
  const needed = [...new Set(header?.match(/(?<=^-)[0-9a-f]{40,64}/gm) ?? (bundle ? [] : wanted))]
  const byId = needed.filter((commit) => commit.length >= 40).slice(0, MAX_ASKED_FOR)
  // A shallow or single-branch clone gets a commit only by asking for it.
  for (const source of [["--all"], ...remotes.map(({ name }) => ["--", name, ...byId])]) {
    if (!(await firstMissing(root, needed))) break
    await git(root, [...FETCH, ...source]).catch((error: Error) => {
      if (failedFor("timeout", error))
        throw failure("git_failed", `${error.message} Fetch by hand, then take it again.`)
    })
  }
  const missing = await firstMissing(root, needed)
  if (missing || !bundle) return missing
  await unbundle(root, bundle)
  return firstMissing(root, wanted)
}

async function firstMissing(root: string, commits: string[]): Promise<string | undefined> {
  for (const commit of commits) if (!(await commitOf(root, commit))) return commit
  return undefined
}

async function unbundle(root: string, bundle: Buffer): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "crosstalk-"))
  try {
    writeFileSync(join(folder, "commits"), bundle)
    await git(root, ["bundle", "unbundle", join(folder, "commits")])
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** The branch `name` of the first of `remotes` that has it. It is fetched if none is known to. */
export async function findUpstream(root: string, name: string, remotes: Remote[]): Promise<string | undefined> {
  const known = remotes.find(({ branches }) => branches.has(name))
  if (known) return `refs/remotes/${known.name}/${name}`
  // The name is the sender's text, and would be read as a refspec.
  if ((await tryGit(root, ["check-ref-format", `refs/heads/${name}`])) === undefined) return undefined
  for (const remote of remotes) {
    const ref = `refs/remotes/${remote.name}/${name}`
    await tryGit(root, [...FETCH, "--", remote.name, `refs/heads/${name}`], { seconds: 10 })
    if (await commitOf(root, ref)) return ref
  }
  return undefined
}
