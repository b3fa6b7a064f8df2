import { spawnSync } from "node:child_process"
import { compare, footprintOf, Hashes, type Work } from "@crosstalk/client/overlap"

/** The files that git cannot merge. */
export function conflictsOfMerge(folder: string, ours: string, theirs: string): string[] {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs]
  const { stdout, stderr } = spawnSync("git", args, { cwd: folder, env: { PATH: process.env.PATH }, encoding: "utf8" })
  if (!stdout) throw new Error(`git merge-tree failed. It needs git 2.38 or later: ${stderr}`)
  return stdout.split("\0").slice(1, -1)
}

/** The files that we would be warned of, knowing only the footprint of `theirs`. */
export async function foretoldConflicts(ours: Work, theirs: Work): Promise<string[]> {
  const hashes = new Hashes("their salt")
  const shared = await compare(ours, footprintOf(theirs, hashes), hashes)
  return shared.filter(({ conflict }) => conflict).map(({ path }) => path)
}
