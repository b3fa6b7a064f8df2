import { randomBytes } from "node:crypto"
import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
import { git, gitBytes, gitRecords, tryGit, worktreesOf } from "./git.ts"
import { type Built, markBuilt } from "./taken-worktrees.ts"

/** Without this, work outside the receiver's sparse checkout would be dropped. */
const IN_FULL = ["-c", "core.sparseCheckout=false"]
const CHECKOUT_SECONDS = 600
/** What git and Git LFS keep in a git folder. Anything else there is some other program's. */
const GITS_OWN =
  /^([A-Z_]+|(index|sharedindex|config|gc|fsmonitor|rebase|packed-refs|crosstalk)\b.*|.*\.lock|branches|common|commondir|description|gitdir|hooks|info|lfs|locked|logs|modules|objects|refs|reftable|remotes|rr-cache|sequencer|shallow|worktrees)$/

/**
 * Builds under a temporary name and moves the result into place, so a worktree at `folder` is always whole, and what
 * a killed build leaves behind is known to hold nobody's work.
 */
export async function buildWorktree(root: string, folder: string, built: Built, upstream?: string): Promise<void> {
  const { branch, head, tree } = built
  const draft = join(dirname(folder), draftPrefix(branch) + randomBytes(4).toString("hex"))
  try {
    await git(root, [...IN_FULL, "worktree", "add", "--quiet", "--no-checkout", "--detach", draft, head])
    const gitFolder = await git(draft, ["rev-parse", "--absolute-git-dir"])
    await shareFilterKeys(root, gitFolder)
    await git(draft, [...IN_FULL, "read-tree", "--reset", "-u", tree], { seconds: CHECKOUT_SECONDS })
    await unstage(draft)
    // HEAD first: `clearUnfinished` deletes the branch only if a draft names it.
    await git(draft, ["symbolic-ref", "HEAD", `refs/heads/${branch}`])
    await git(draft, ["update-ref", `refs/heads/${branch}`, head, ""])
    if (upstream) await tryGit(draft, ["branch", `--set-upstream-to=${upstream}`])
    markBuilt(gitFolder, built)
    // git still lists a worktree whose folder was deleted by hand, and only --force takes its place.
    await git(root, ["worktree", "move", "--force", draft, folder])
  } catch (error) {
    // The first error is the one to report, and the next take clears up again.
    await clearUnfinished(root, branch).catch(() => {})
    throw error
  }
}

/** Removes what a build of `branch` left when it failed or was killed. */
export async function clearUnfinished(root: string, branch: string): Promise<void> {
  for (const draft of await worktreesOf(root)) {
    if (!basename(draft.folder).startsWith(draftPrefix(branch))) continue
    if (draft.branch === branch) await git(root, ["update-ref", "-d", `refs/heads/${branch}`])
    rmSync(draft.folder, { recursive: true, force: true, maxRetries: 3 })
    // `--force` twice overrides the lock that git holds while it adds a worktree.
    await git(root, ["worktree", "remove", "--force", "--force", draft.folder])
  }
}

function draftPrefix(branch: string): string {
  return `crosstalk-${branch.replace("/", "-")}-`
}

/** What was uncommitted for the sender is uncommitted here. */
async function unstage(worktree: string): Promise<void> {
  const [entries, ignored] = await Promise.all([
    gitRecords(worktree, ["ls-files", "--stage", "-z"]),
    gitBytes(worktree, ["ls-files", "--cached", "--ignored", "--exclude-standard", "-z"]),
  ])
  await git(worktree, [...IN_FULL, "reset", "--quiet"], { seconds: CHECKOUT_SECONDS })
  // A new file that is ignored here would be missing from the work that goes back.
  const add = ["add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"]
  if (ignored.length > 0) await git(worktree, [...IN_FULL, "--literal-pathspecs", ...add], { input: ignored })
  // A submodule's new commit exists only in the index.
  const submodules = entries.filter((entry) => entry.startsWith("160000 ")).map((entry) => `${entry}\0`)
  if (submodules.length > 0) await git(worktree, ["update-index", "-z", "--index-info"], { input: submodules.join("") })
}

/** A filter such as git-crypt's looks for its key in the git folder, and each worktree has a git folder of its own. */
async function shareFilterKeys(root: string, gitFolder: string): Promise<void> {
  const filters = await tryGit(root, ["config", "--name-only", "--get-regexp", String.raw`^filter\.`])
  if (!filters || !/^filter\.(?!lfs\.)/m.test(filters)) return
  for (const listed of (await git(root, ["rev-parse", "--git-common-dir", "--git-dir"])).split("\n")) {
    const source = resolve(root, listed)
    for (const name of readdirSync(source)) {
      if (!GITS_OWN.test(name) && !existsSync(join(gitFolder, name)))
        symlinkSync(join(source, name), join(gitFolder, name), "junction")
    }
  }
}
