import { MAX_LABEL_CHARS, MAX_SLICE_BYTES, type Slice } from "@crosstalk/protocol"
import { decodeText } from "../base/decode.ts"
import { plural } from "../base/strings.ts"
import type { Passage } from "../secrets/scan.ts"
import { tooLargeForASlice } from "./git.ts"

/** A slice before it is encrypted. */
export interface Attachment extends Pick<Slice, "kind" | "label" | "summary" | "base"> {
  data: Buffer
  /** The paths whose content or changes it carries. */
  files?: string[]
  /** All the text that it carries and the remote lacks, in whatever form, for the secret scan. */
  passages: Passage[]
  /** For a diff: the commits that lead to its base, if the receiver may be unable to fetch them. */
  commits?: Attachment
}

/** Adds the commits of the first diff, which is the one that a review builds. They go last, so no slice's index moves. */
export function withCommits(attachments: Attachment[]): Attachment[] {
  const commits = attachments.find(({ kind }) => kind === "diff")?.commits
  return commits ? [...attachments, commits] : attachments
}

export function textAttachment(kind: Slice["kind"], label: string, data: Buffer, path?: string): Attachment {
  if (data.length > MAX_SLICE_BYTES) throw tooLargeForASlice(label)
  const lines = data.includes(0) ? decodeText(data)?.text : data.toString("latin1")
  const summary = lines === undefined ? "binary" : plural(countLines(lines), "line")
  const files = path ? [path] : undefined
  const passage = {
    name: label,
    path,
    // Made when it is scanned, so that a message's slices are not all in memory twice.
    get text(): string {
      return data.toString("latin1")
    },
  }
  return { kind, label: label.slice(-MAX_LABEL_CHARS), summary, data, files, passages: [passage] }
}

function countLines(text: string): number {
  let lines = 0
  for (let start = 0; start < text.length; lines++) start = text.indexOf("\n", start) + 1 || text.length
  return lines
}
