/** Both errors of the secret scan: the invented tokens that it misses, and the real commits that it refuses. */
import { execFileSync } from "node:child_process"
import { resolve } from "node:path"
import { pathToFileURL } from "node:url"
import { parseArgs } from "node:util"
import type { Passage } from "../packages/client/src/secrets/scan.ts"
import { samples } from "../packages/client/test/secrets-samples.ts"

const { values: options, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "1000" },
    seeds: { type: "string", default: "20" },
    /** Judges context and removed lines too. */
    context: { type: "boolean" },
    /** Another checkout, whose scanner is measured. */
    checkout: { type: "string", default: resolve(import.meta.dirname, "..") },
    /** Prints each miss and each refusal. */
    list: { type: "boolean" },
  },
})
const { findSecrets }: typeof import("../packages/client/src/secrets/scan.ts") = await import(
  pathToFileURL(resolve(options.checkout, "packages/client/src/slices/secrets.ts")).href
)

const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(2)}%)`

function git(repository: string, ...args: string[]): string {
  return execFileSync("git", ["-C", repository, ...args], { encoding: "latin1", maxBuffer: 2 ** 29 })
}

/** One passage for each text file that the commit changes. */
function passagesOf(repository: string, commit: string): Passage[] {
  const judged = options.context ? /^[-+ ]|^@@/ : /^\+/
  const patch = git(repository, "diff-tree", "-p", "--root", "--no-renames", commit)
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .flatMap((file) => {
      const lines = file.split("\n")
      const path = lines[0]?.replace(/.* "?b\/|"$/g, "") ?? ""
      const firstHunk = lines.findIndex((line) => line.startsWith("@@"))
      const kept = firstHunk < 0 ? [] : lines.slice(firstHunk).filter((line) => judged.test(line))
      return kept.length > 0 ? [{ name: path, path, text: kept.map((line) => line.slice(1)).join("\n") }] : []
    })
}

const all = Array.from({ length: Number(options.seeds) }, (_, seed) => samples(seed)).flat()
const missed: typeof all = []
for (const sample of all)
  if ((await findSecrets([{ name: "text", text: sample.text }])).length === 0) missed.push(sample)
if (options.list) for (const { shape, place } of missed) console.log(`  ${shape}: ${place}`)
const inSentence = ({ place }: { place: string }): boolean => place === "sentence"
if (all.length > 0) {
  console.log(`invented tokens missed: ${share(missed.length, all.length)}`)
  console.log(`bare in a sentence: ${share(missed.filter(inSentence).length, all.filter(inSentence).length)}`)
}

for (const repository of repositories) {
  const commits = git(repository, "rev-list", "--no-merges", `--max-count=${options.commits}`, "HEAD")
    .trim()
    .split("\n")
  let refused = 0
  for (const commit of commits) {
    const findings = await findSecrets(passagesOf(repository, commit))
    if (findings.length > 0) refused += 1
    if (findings.length > 0 && options.list) console.log(`  ${commit.slice(0, 10)} ${findings.join("; ")}`)
  }
  console.log(`${repository}: commits refused: ${share(refused, commits.length)}`)
}
