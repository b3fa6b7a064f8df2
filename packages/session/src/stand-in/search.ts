import { setImmediate as nextTick } from "node:timers/promises"
import { runInNewContext } from "node:vm"
import { plural } from "@crosstalk/client"
import { badInput, MIB, SECOND_MS } from "@crosstalk/protocol"
import { clipped, linesOf, PAGE_CHARS } from "./page.ts"
import { holdsPrivateKey, type Project } from "./project.ts"

const SEARCH_LIMIT_MS = 15 * SECOND_MS
/** For one batch, which an ordinary pattern gets through in milliseconds. */
const MATCH_LIMIT_MS = 2 * SECOND_MS
const BATCH_CHARS = MIB
const BATCH_FILES = 1000
const MAX_HITS_PER_FILE = 20
/** Lines around a hit often save the model a read. */
const CONTEXT_LINES = 2

interface TextFile {
  path: string
  text: string
}

/** Searches here, not with `git grep`, so that one set of rules picks the files, in a repository or not. */
export async function search(project: Project, paths: string[], pattern: string): Promise<string> {
  const expression = compile(pattern)
  const deadline = performance.now() + SEARCH_LIMIT_MS
  const output: string[] = []
  let chars = 0
  const cut = (note: string): string => [...output, `[${note} Narrow the pattern or the path.]`].join("\n")
  for (const batch of batches(project, paths)) {
    for (const { path, text, lines, hits } of matchWithinLimit(batch, expression)) {
      if (hits.length === 0 || holdsPrivateKey(text)) continue
      for (const line of showHits(path, lines, hits)) {
        chars += line.length + 1
        if (chars > PAGE_CHARS) return cut(`Cut here: there are more matches, from ${path} on.`)
        output.push(line)
      }
    }
    if (performance.now() > deadline) return cut("Out of time: not every file was searched.")
    await nextTick()
  }
  return output.join("\n") || `No match in ${plural(paths.length, "file")}.`
}

function compile(pattern: string): RegExp {
  try {
    return new RegExp(pattern, /[A-Z]/.test(pattern.replace(/\\./g, "")) ? "" : "i")
  } catch (error) {
    throw badInput(`${(error as Error).message}. Put a backslash before a sign that stands for itself.`)
  }
}

function* batches(project: Project, paths: string[]): Generator<TextFile[]> {
  let batch: TextFile[] = []
  let chars = 0
  for (const path of paths) {
    const text = project.textAt(path) ?? ""
    batch.push({ path, text })
    chars += text.length
    if (chars < BATCH_CHARS && batch.length < BATCH_FILES) continue
    yield batch
    batch = []
    chars = 0
  }
  yield batch
}

/** A pattern can backtrack for years, and only the timeout of `vm` can interrupt one. */
function matchWithinLimit(batch: TextFile[], expression: RegExp): (TextFile & { lines: string[]; hits: number[] })[] {
  const files = batch.map((file) => ({ ...file, lines: linesOf(file.text), hits: [] as number[] }))
  const match = (): void => {
    for (const { lines, hits } of files)
      for (const [index, line] of lines.entries()) if (expression.test(line)) hits.push(index)
  }
  try {
    runInNewContext("match()", { match }, { timeout: MATCH_LIMIT_MS })
  } catch {
    throw badInput("This pattern takes too long. Use a simpler one.")
  }
  return files
}

function showHits(path: string, lines: string[], hits: number[]): string[] {
  const shown = hits.slice(0, MAX_HITS_PER_FILE)
  const output = [clipped(path)]
  let next = 0
  for (const hit of shown) {
    const end = Math.min(lines.length, hit + CONTEXT_LINES + 1)
    for (next = Math.max(next, hit - CONTEXT_LINES); next < end; next++)
      output.push(`${next + 1}${hits.includes(next) ? ":" : "-"} ${clipped(lines[next] as string)}`)
  }
  const unshown = hits.filter((hit) => hit >= next)
  if (unshown[0] !== undefined)
    output.push(`[${plural(unshown.length, "more matching line")} in this file, from line ${unshown[0] + 1}.]`)
  return [...output, ""]
}
