import { MAX_LABEL_CHARS, MAX_SLICE_BYTES, type Slice } from "@crosstalk/protocol"
import { tooLargeForASlice } from "../git.ts"
import { plural } from "../text/words.ts"
import type { Passage } from "./secrets.ts"

/** A slice before it is encrypted. */
export interface Attachment extends Pick<Slice, "kind" | "label" | "summary"> {
  data: Buffer
  /** The paths whose content or changes it carries. */
  files?: string[]
  /** All the text that it carries, in whatever form, for the secret scan. */
  passages: Passage[]
}

export function textAttachment(kind: Slice["kind"], label: string, data: Buffer, path?: string): Attachment {
  if (data.length > MAX_SLICE_BYTES) throw tooLargeForASlice(label)
  const text = data.toString("latin1")
  const summary = data.includes(0)
    ? "binary"
    : plural(text.replace(/[^\n]+/g, "").length + Number(/[^\n]$/.test(text.slice(-1))), "line")
  return { kind, label: label.slice(-MAX_LABEL_CHARS), summary, data, passages: [{ name: label, path, text }] }
}
