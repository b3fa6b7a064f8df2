import { plural } from "../base/strings.ts"

/** Plumbing, which no colour, prefix, pager or external diff setting reaches. */
export const DIFF_TREE = [
  "diff-tree",
  "-r",
  "-p",
  "--full-index",
  "--find-renames",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=none",
]

export interface PatchedFile {
  path: string
  /** Differs from `path` for a rename. */
  oldPath: string
  /** One blob for each parent that has the file. None, and no `after`, if the content did not change. */
  before: string[]
  after: string | undefined
  /** Its content is encoded in the patch, or left out, so no scan would see it. */
  binary: boolean
  /** The lines before its hunks, with its modes. */
  header: string
  hunks: string
}

export interface PatchLine {
  text: string
  number: number
  added: boolean
  removed?: boolean
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" }

/** Reads the output of `DIFF_TREE`, with the combined diffs of merges. Text is Latin-1, so every byte is kept. */
export function parsePatch(patch: Buffer): PatchedFile[] {
  return `\n${patch.toString("latin1")}`
    .split("\ndiff --")
    .slice(1)
    .map((section) => {
      const end = section.search(/\n(@@|GIT binary patch|Binary files )|$/)
      const header = section.slice(0, end)
      const field = (name: string): string | undefined => new RegExp(`^${name} (.*)`, "m").exec(header)?.[1]
      const [renamed, merged] = [field("rename to"), field("combined")]
      const path = unquoted(renamed ?? merged ?? secondHalf(field("git") ?? ""))
      const oldPath = renamed ? unquoted(field("rename from") ?? "") : path
      const [before = [], after = []] = (field("index") ?? "")
        .split("..")
        .map((side) => (side.match(/[0-9a-f]{40,}/g) ?? []).filter((id) => /[^0]/.test(id)))
      const binary = end < section.length && !section.startsWith("\n@@", end)
      return { path, oldPath, before, after: after[0], binary, header, hunks: binary ? "" : section.slice(end + 1) }
    })
}

/** Every line of the file that the hunks hold. In a merge, a line counts as added only if no parent has it. */
export function* linesIn({ hunks }: PatchedFile): Generator<PatchLine> {
  let [columns, before, after] = [1, 0, 0]
  for (const line of eachLine(hunks)) {
    if (line.startsWith("@@")) {
      const [, marks = "", oldStart, newStart, heading = ""] = /^(@+) -(\d+)[^+]*\+(\d+)\S* @+(.*)/s.exec(line) ?? []
      ;[columns, before, after] = [marks.length - 1, Number(oldStart), Number(newStart)]
      // git quotes an earlier line of the file as the hunk's heading.
      if (heading) yield { text: heading, number: after, added: false }
    } else if (line && line[0] !== "\\") {
      const signs = line.slice(0, columns)
      const removed = signs.includes("-")
      yield {
        text: line.slice(columns),
        number: removed ? before : after,
        added: !removed && !signs.includes(" "),
        removed,
      }
      if (signs[0] !== "+") before += 1
      if (!removed) after += 1
    }
  }
}

/** One at a time, since an array of many short lines is far larger than their text. */
export function* eachLine(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const next = text.indexOf("\n", start)
    const end = next < 0 ? text.length : next
    yield text.slice(start, end)
    start = end + 1
  }
}

/** With both names of a rename. */
export function pathsIn(files: PatchedFile[]): string[] {
  return [...new Set(files.flatMap(({ oldPath, path }) => [oldPath, path]))]
}

export function diffstat(files: PatchedFile[]): string {
  const total = (sign: RegExp): number => files.reduce((sum, { hunks }) => sum + (hunks.match(sign)?.length ?? 0), 0)
  return `${plural(new Set(files.map(({ path }) => path)).size, "file")}, +${total(/\n\+/g)} -${total(/\n-/g)}`
}

/** Unless it is a rename, the header names one path twice, so its second half is the path, spaces and all. */
function secondHalf(both: string): string {
  return both.slice((both.length + 1) / 2).replace("b/", "")
}

function unquoted(name: string): string {
  const plain = name.startsWith('"')
    ? name
        .slice(1, -1)
        .replace(/\\(?:([0-7]{3})|(.))/g, (_, octal: string | undefined, letter: string) =>
          octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
        )
    : name
  return Buffer.from(plain, "latin1").toString()
}
