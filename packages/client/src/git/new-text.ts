/** Chooses what the secret scan judges: the text that leaves this machine and that the remote does not have yet. */

import { KIB, MAX_SLICE_BYTES } from "@crosstalk/protocol"
import type { Passage } from "../secrets/scan.ts"
import { loadScanner } from "../secrets/scanner.ts"
import { tooLargeForASlice } from "./git.ts"
import { eachLine, linesIn, type PatchedFile, type PatchLine, pathsIn } from "./patch.ts"
import type { ScratchGit } from "./scratch-index.ts"

/** A slice can be smaller than what it unpacks to, but more than this is refused rather than read. */
export const MAX_UNPACKED_BYTES = 4 * MAX_SLICE_BYTES
/** Each line costs memory, however short it is. */
const MAX_LINES = 2_000_000
/** Pushed files past this are not read, so a line that moved out of one is judged as new. */
const MAX_PUSHED_BYTES = 2 * MAX_SLICE_BYTES
/** Looking for copied lines takes a second scan and a search of the whole tree. */
const MAX_COPY_CHECK_CHARS = 256 * KIB
const MAX_COPIED_LINES = 8
/** Where git cuts the line that it quotes as a hunk's heading. */
const HEADING_CHARS = 80
/** A line that marks the next one as a secret: a PEM header, or a setting's name. */
const LABEL = /^\W{0,40}(BEGIN [A-Z ]{1,40}|(name: "?)?[A-Za-z_.-]{1,40})\W{0,20}$/

export interface Source {
  git: ScratchGit
  /** Commits or trees that the remote has, close to this work. */
  pushed: string[]
  /** Further paths that lines may have moved from. */
  paths?: string[]
  /** The patch is of unpushed commits: what one of them removes was pushed, or is judged where it was added. */
  ofCommits?: boolean
}

export async function newPassages(files: PatchedFile[], source: Source): Promise<Passage[]> {
  const { git, pushed, paths = [], ofCommits } = source
  const where = ofCommits ? " in an unpushed commit" : ""
  const what = ofCommits ? "the unpushed history" : "the diff"
  const held = await pushedFiles(git, pushed, [...pathsIn(files), ...paths])
  const isNew = (blob: string | undefined): blob is string => blob !== undefined && !held.blobs.has(blob)
  const newBlobs = ({ before, after }: PatchedFile): string[] => [...(ofCommits ? [] : before), after].filter(isNew)
  const binaries = await readBlobs(
    git,
    files.flatMap((file) => (file.binary ? newBlobs(file) : [])),
    what,
  )
  const rewritten = new Set(files.filter(({ after }) => isNew(after)).map(({ path }) => path))

  let newLines = 0
  const isNewLine = ({ text }: PatchLine): boolean => {
    if (held.lines.has(text.trim())) return false
    if (++newLines > MAX_LINES) throw tooLargeForASlice(`${what}, at more than two million lines,`)
    return true
  }

  const passages: Passage[] = []
  for (const file of files) {
    const { path, oldPath, before, after, binary } = file
    const [oldSideIsNew, newSideIsNew] = [!ofCommits && before.some(isNew), isNew(after)]
    const judged = (line: PatchLine): boolean => (line.added ? newSideIsNew : oldSideIsNew) && isNewLine(line)
    const sides = binary ? newBlobs(file).map((blob) => wholeFile(binaries.get(blob) ?? "")) : [linesIn(file)]
    for (const lines of sides) {
      const passage = passageOf(lines, binary ? isNewLine : judged)
      if (passage) passages.push({ name: path + where, path, ...passage })
    }
    // Either name of a renamed file can show that its unpushed content is a credential.
    if (oldPath !== path && oldSideIsNew) passages.push({ name: oldPath, path: oldPath, text: "" })
    if (oldPath !== path && rewritten.has(oldPath)) passages.push({ name: path + where, path, text: "" })
  }
  return withoutCopiedLines(passages, source)
}

function* wholeFile(content: string): Generator<PatchLine> {
  let number = 0
  for (const text of eachLine(content)) yield { text, number: ++number, added: true }
}

/** Undefined if no line is judged. */
function passageOf(
  lines: Iterable<PatchLine>,
  judged: (line: PatchLine) => boolean,
): Pick<Passage, "text" | "lineNumbers"> | undefined {
  const kept: string[] = []
  const lineNumbers: number[] = []
  let label: PatchLine | undefined
  for (const line of lines) {
    if (judged(line)) {
      for (const { text, number } of label ? [label, line] : [line]) {
        kept.push(text)
        lineNumbers.push(number)
      }
      label = undefined
    } else if (!(label && line.removed)) {
      // A label still applies after removed lines: where a key is replaced in place, those are its old value.
      label = LABEL.test(line.text) ? line : undefined
    }
  }
  return kept.length > 0 ? { text: kept.join("\n"), lineNumbers } : undefined
}

/** What `commits` hold at `paths`. Lines are trimmed, so that indenting one does not make it new. */
async function pushedFiles(
  git: ScratchGit,
  commits: string[],
  paths: string[],
): Promise<{ blobs: Set<string>; lines: Set<string> }> {
  const names = [...new Set(paths)]
    .filter((path) => !/[\r\n]/.test(path))
    .flatMap((path) => commits.map((commit) => `${commit}:${path}\n`))
  const listing = names.length > 0 ? String(await git(["cat-file", "--batch-check"], { input: names.join("") })) : ""
  const sizes = new Map(Array.from(listing.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = "", size]) => [id, Number(size)]))
  let total = 0
  const affordable = [...sizes]
    .sort(([, a], [, b]) => a - b)
    .filter(([, size]) => {
      total += size
      return total <= MAX_PUSHED_BYTES
    })
    .map(([id]) => id)
  const lines = new Set<string>()
  for (const content of (await readBlobs(git, affordable, "the diff")).values()) {
    for (const line of eachLine(content)) lines.add(line.trim()).add(line.slice(0, HEADING_CHARS).trim())
  }
  return { blobs: new Set(sizes.keys()), lines }
}

async function readBlobs(git: ScratchGit, ids: string[], what: string): Promise<Map<string, string>> {
  const contents = new Map<string, string>()
  if (ids.length === 0) return contents
  const input = `${[...new Set(ids)].join("\n")}\n`
  const output = await git(["cat-file", "--batch"], { input, limit: { what, bytes: MAX_UNPACKED_BYTES } })
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1
    const [id = "", , size] = output.toString("latin1", at, start).split(" ")
    if (size === undefined) throw new Error(`git cannot read the file ${id}, so it cannot be scanned.`)
    contents.set(id, output.toString("latin1", start, start + Number(size)))
    at = start + Number(size) + 1
  }
  return contents
}

/** A line may also come from a pushed file that the work does not touch. Only lines that would be refused are sought. */
async function withoutCopiedLines(passages: Passage[], { git, pushed }: Source): Promise<Passage[]> {
  if (pushed.length === 0 || passages.reduce((sum, { text }) => sum + text.length, 0) > MAX_COPY_CHECK_CHARS)
    return passages
  const lines = new Set(passages.flatMap(({ text }) => text.split("\n").map((line) => line.trim())))
  const suspects = await suspectsAmong([...lines].filter((line) => !line.includes("\0")))
  if (suspects.length === 0) return passages
  const search = ["-c", "grep.lineNumber=false", "-c", "grep.column=false", "grep", "--no-color", "-IFh", "-f", "-"]
  const input = Buffer.from(suspects.join("\n"), "latin1")
  // git grep fails where it finds nothing.
  const found = await git([...search, ...pushed, "--"], { input, offline: true, limit: { what: "" } }).catch(() => "")
  const copied = new Set(
    found
      .toString("latin1")
      .split("\n")
      .map((line) => line.trim()),
  )
  return passages.map((passage) => ({
    ...passage,
    text: passage.text.replace(/[^\n]+/g, (line) => (copied.has(line.trim()) ? "" : line)),
  }))
}

/** Bisects the lines to find those that fail the scan on their own. */
async function suspectsAmong(lines: string[], most = MAX_COPIED_LINES): Promise<string[]> {
  const { findSecrets } = await loadScanner()
  if (most === 0 || (await findSecrets([{ name: "", text: lines.join("\n") }])).length === 0) return []
  if (lines.length <= 1) return lines
  const first = await suspectsAmong(lines.slice(0, lines.length >> 1), most)
  return [...first, ...(await suspectsAmong(lines.slice(lines.length >> 1), most - first.length))]
}
