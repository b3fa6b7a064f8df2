/**
 * Replays the merges of a repository, and counts by file how often the two sides' footprints foretell what
 * `git merge-tree` finds. It works in a scratch clone.
 */
import { parseArgs } from "node:util"
import { tryGit } from "@crosstalk/client"
import { type Work, workOf } from "@crosstalk/client/overlap"
import { conflictsOfMerge, foretoldConflicts } from "@crosstalk/test/merges"
import { git, removeScratch, scratchFolder } from "@crosstalk/test/scratch"

const { values, positionals } = parseArgs({ allowPositionals: true, options: { verbose: { type: "boolean" } } })
const [source] = positionals
if (!source) throw new Error("Usage: npm run bench:overlap -- REPOSITORY [--verbose]")

const clone = scratchFolder("replay")
const count = { merges: 0, conflicts: 0, foretold: 0, right: 0 }
try {
  git(process.cwd(), "clone", "--quiet", "--shared", "--no-checkout", source, clone)
  for (const line of git(clone, "rev-list", "--min-parents=2", "--max-parents=2", "--parents", "HEAD").split("\n")) {
    const [merge, ours, theirs] = line.split(" ")
    const result = ours && theirs && (await replay(ours, theirs))
    if (!result) continue
    const { actual, foretold } = result
    count.merges += 1
    count.conflicts += actual.length
    count.foretold += foretold.length
    count.right += foretold.filter((path) => actual.includes(path)).length
    if (!values.verbose) continue
    for (const path of actual) if (!foretold.includes(path)) console.log(`missed ${merge} ${path}`)
    for (const path of foretold) if (!actual.includes(path)) console.log(`wrong  ${merge} ${path}`)
  }
} finally {
  removeScratch()
}

const percent = (of: number): string => (of === 0 ? "none" : `${((100 * count.right) / of).toFixed(1)}%`)
console.log(`${count.merges} merges, ${count.conflicts} files in conflict, ${count.foretold} foretold`)
console.log(`precision ${percent(count.foretold)}, recall ${percent(count.conflicts)}`)

/** Undefined unless both sides have commits of their own, since a base that they share. */
async function replay(ours: string, theirs: string): Promise<{ actual: string[]; foretold: string[] } | undefined> {
  const base = await tryGit(clone, ["merge-base", ours, theirs])
  if (!base || base === ours || base === theirs) return undefined
  const workUpTo = (head: string): Promise<Work> => workOf(clone, { repos: [], tips: [base], base, head })
  const [own, other] = [await workUpTo(ours), await workUpTo(theirs)]
  // git names a renamed file by either side's name for it, so both lists go by its name in the base.
  const oldPaths = new Map([...own.changes, ...other.changes].map(({ path, oldPath }) => [path, oldPath]))
  const inBase = (paths: string[]): string[] => [...new Set(paths.map((path) => oldPaths.get(path) ?? path))]
  return {
    actual: inBase(conflictsOfMerge(clone, ours, theirs)),
    foretold: inBase(await foretoldConflicts(own, other)),
  }
}
