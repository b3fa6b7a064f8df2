import { rmSync } from "node:fs"
import { join } from "node:path"
import { type Work, workIn } from "@crosstalk/client/overlap"
import fc from "fast-check"
import { expect, test } from "vitest"
import { conflictsOfMerge, foretoldConflicts } from "../support/merges.ts"
import { commit, sharedProject, write } from "../support/project.ts"
import { git } from "../support/scratch.ts"

const SEED = 20_260_418
const FILES = 400
const LINES = 12

/** By the line that it starts at: how many lines it removes, and the words that it puts there. */
type Edits = Record<number, { remove: number; words: string[] }>
type Fate = { edits: Edits; file: "kept" | "deleted" | "renamed" | "moved" }

const edit = fc.record({ remove: fc.nat(2), words: fc.array(fc.constantFrom("red", "green"), { maxLength: 2 }) })
const edits: fc.Arbitrary<Edits> = fc.dictionary(fc.nat(LINES).map(String), edit, { maxKeys: 2 })
const fate: fc.Arbitrary<Fate> = fc.record({
  edits,
  file: fc.oneof(
    { arbitrary: fc.constant("kept" as const), weight: 4 },
    fc.constantFrom("deleted" as const, "renamed" as const, "moved" as const),
  ),
})
const history = fc.record({
  kind: fc.constantFrom("text", "text", "text", "text", "crlf", "unterminated", "binary", "new"),
  both: fc.oneof(fc.constant({}), edits),
  ours: fate,
  theirs: fate,
  committed: fc.boolean(),
})
type History = typeof history extends fc.Arbitrary<infer Value> ? Value : never

/** Every line is unique, so that each edit has one diff. `above` is what the default branch has since added. */
function contentOf(name: string, { kind }: History, changes: Edits, above = 0): string {
  const lines = Array.from({ length: above }, (_, line) => `main ${line} of ${name}`)
  lines.push(...["first", "second", "third"].map((word) => `${word} heading of ${name}`))
  for (let [line, removing] = [0, 0]; line <= LINES; line++) {
    const { remove = 0, words = [] } = changes[line] ?? {}
    lines.push(...words.map((word, place) => `${word} ${line}.${place}`))
    removing = Math.max(removing - 1, remove)
    if (removing === 0 && line < LINES) lines.push(`line ${line} of ${name}`)
  }
  const newline = kind === "crlf" ? "\r\n" : "\n"
  return (kind === "binary" ? "\0" : "") + lines.join(newline) + (kind === "unterminated" ? "" : newline)
}

async function work(folder: string): Promise<Work> {
  const found = await workIn(folder)
  if (typeof found === "string") throw new Error(found)
  return found
}

test.each([
  { bases: "one base", seed: SEED, drift: 0 },
  { bases: "bases that differ", seed: SEED + 1, drift: 2 },
])("on random edits from $bases, footprints foretell what git merge-tree finds", async ({ seed, drift }) => {
  const cases = fc.sample(history, { seed, numRuns: FILES }).map((each, index) => ({ ...each, name: `f${index}.txt` }))
  const existing = cases.filter(({ kind }) => kind !== "new")
  const above = ({ kind }: History): number => (kind === "binary" || kind === "new" ? 0 : drift)
  const clone = sharedProject("api", Object.fromEntries(existing.map((it) => [it.name, contentOf(it.name, it, {})])))
  const [ours, theirs] = [clone(), clone()]
  if (drift > 0) {
    commit(ours, "Move on", Object.fromEntries(existing.map((it) => [it.name, contentOf(it.name, it, {}, above(it))])))
    git(ours, "push", "origin", "HEAD:main")
  }

  for (const [side, folder] of [["ours", ours] as const, ["theirs", theirs] as const]) {
    for (const committed of [true, false]) {
      for (const each of cases.filter((it) => it.committed === committed)) {
        const { file, edits } = each[side]
        const content = contentOf(each.name, each, { ...each.both, ...edits }, side === "ours" ? above(each) : 0)
        rmSync(join(folder, each.name), { force: true })
        if (file !== "deleted") write(folder, { [file === "kept" ? each.name : `${each.name}.${file}`]: content })
      }
      if (committed) commit(folder, `Half of ${side}`, {})
    }
  }
  const [ourWork, theirWork] = [await work(ours), await work(theirs)]
  expect([ourWork.partial, theirWork.partial]).toEqual([false, false])
  const foretold = await foretoldConflicts(ourWork, theirWork)

  const tips = [commit(ours, "The rest", {}), commit(theirs, "The rest", {})] as const
  git(ours, "fetch", theirs)
  const originals = (paths: string[]): string[] => [...new Set(paths.map((path) => path.replace(/txt\..*/, "txt")))]
  // Their conflicts with the default branch, in files that we have not changed, are not overlaps.
  const changed = originals(ourWork.changes.map(({ path }) => path))
  const actual = originals(conflictsOfMerge(ours, ...tips)).filter((path) => changed.includes(path))
  expect(actual.length).toBeGreaterThan(FILES / 5)
  expect(changed.length - actual.length).toBeGreaterThan(FILES / 5)
  const disputed = cases
    .map((each) => ({ ...each, git: actual.includes(each.name), foretold: originals(foretold).includes(each.name) }))
    .filter((each) => each.git !== each.foretold)
  expect(disputed.map((each) => JSON.stringify(each))).toEqual([])
})
