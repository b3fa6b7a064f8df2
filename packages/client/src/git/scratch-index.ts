import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { type GitOptions, gitBytes, gitPath } from "./git.ts"

export type ScratchGit = (args: string[], options?: GitOptions) => Promise<Buffer>

/**
 * Runs git on a copy of the index and an object store of its own, so that nothing in the repository changes.
 * With `keepObjects`, the objects that it makes stay in the repository's store. Other options go to every call.
 */
export async function withScratchIndex<Value>(
  root: string,
  work: (git: ScratchGit) => Promise<Value>,
  { keepObjects = false, ...common }: { keepObjects?: boolean } & Pick<GitOptions, "offline" | "seconds"> = {},
): Promise<Value> {
  const [index, objects] = await Promise.all([gitPath(root, "index"), gitPath(root, "objects")])
  const scratch = mkdtempSync(join(tmpdir(), "crosstalk-"))
  const store = join(scratch, "objects")
  const env = { GIT_INDEX_FILE: join(scratch, "index"), GIT_OBJECT_DIRECTORY: keepObjects ? objects : store }
  try {
    mkdirSync(join(store, "info"), { recursive: true })
    writeFileSync(join(store, "info", "alternates"), `${objects}\n`)
    // git compares each file's time with the index's own to catch a change within the same second.
    if (existsSync(index)) cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true })
    return await work((args, options) => gitBytes(root, args, { ...common, ...options, env }))
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** The tree that `patch` makes of `base`, or of nothing. */
export async function patchedTree(
  git: ScratchGit,
  base: string | undefined,
  patch: Buffer | undefined,
): Promise<string> {
  await git(["read-tree", base ?? "--empty"])
  if (patch) await git(["apply", "--cached", "--whitespace=nowarn"], { input: patch })
  // A partial clone would fetch every file of the tree only to see that it exists.
  return String(await git(["write-tree", "--missing-ok"])).trim()
}
