import { plural } from "../text/words.ts"
import type { Passage } from "./secrets.ts"

export interface PatchedFile {
  path: string
  /** Before and after. The id of a side that does not exist is all zeros. */
  blobs: string[]
  /** Its content is encoded in the patch, where no scan would see it. */
  binary: boolean
  lines: string[]
  lineNumbers: number[]
  added: number
  removed: number
}

/** Reads the output of `git diff-tree -p --full-index --no-renames`, decoded as Latin-1. */
export function parsePatch(patch: string): PatchedFile[] {
  const files: PatchedFile[] = []
  let [inHunks, before, after] = [false, 0, 0]
  for (const line of patch.split("\n")) {
    const file = files.at(-1)
    if (line.startsWith("diff --git ")) {
      files.push({ path: pathIn(line), blobs: [], binary: false, lines: [], lineNumbers: [], added: 0, removed: 0 })
      inHunks = false
    } else if (line.startsWith("@@ ") && file) {
      const [, oldStart, newStart, heading = ""] = /^@@ -(\d+)\S* \+(\d+)\S* @@(.*)/s.exec(line) ?? []
      ;[inHunks, before, after] = [true, Number(oldStart), Number(newStart)]
      // git quotes an earlier line of the file as the hunk's heading.
      file.lines.push(heading)
      file.lineNumbers.push(after)
    } else if (inHunks && file && /^[-+ ]/.test(line)) {
      file.lines.push(line.slice(1))
      file.lineNumbers.push(line[0] === "-" ? before : after)
      if (line[0] !== "+") before += 1
      if (line[0] !== "-") after += 1
      if (line[0] === "+") file.added += 1
      if (line[0] === "-") file.removed += 1
    } else if (line.startsWith("index ") && file) {
      file.blobs = line.match(/[0-9a-f]{40,}/g) ?? []
    } else if (line === "GIT binary patch" && file) {
      file.binary = true
    }
  }
  return files
}

export function diffstat(files: PatchedFile[]): string {
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0)
  return `${plural(new Set(files.map(({ path }) => path)).size, "file")}, +${total("added")} -${total("removed")}`
}

/** Removed lines and context leave the machine too, so they are scanned with the rest. */
export async function passagesOf(
  files: PatchedFile[],
  readBlob: (id: string) => Promise<Buffer>,
  where = "",
): Promise<Passage[]> {
  const passages: Passage[] = []
  for (const { path, lines, lineNumbers, blobs, binary } of files) {
    passages.push({ name: path + where, path, text: lines.join("\n"), lineNumbers })
    for (const blob of blobs.filter((id) => binary && /[^0]/.test(id)))
      passages.push({ name: path + where, text: (await readBlob(blob)).toString("latin1") })
  }
  return passages
}

/** With no renames the line names one path twice, so its second half is the path, spaces and all. */
function pathIn(header: string): string {
  const both = header.slice("diff --git ".length)
  return Buffer.from(both.slice((both.length + 1) / 2).replace(/^"?b\/|"$/g, ""), "latin1").toString()
}
