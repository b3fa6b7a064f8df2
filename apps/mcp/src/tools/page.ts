import type { ReceivedMessage } from "@crosstalk/client"
import { badInput, MAX_TOOL_RESULT_CHARS } from "@crosstalk/protocol"
import type { ToolResult } from "../stdio.ts"

/** Leaves room for the caution, a heading and the closing line. */
export const PAGE_CHARS = MAX_TOOL_RESULT_CHARS - 2000

/** A tool's result, and what follows once it has been written out. */
export interface Page {
  text: string
  image?: ToolResult["image"]
  /** The messages that are on the page, in whole or in part. */
  shown?: ReceivedMessage[]
  /** The messages that end on this page. They become read. */
  finished?: ReceivedMessage[]
  /** The messages that become read though only their first line is shown. */
  skimmed?: ReceivedMessage[]
  afterWrite?(): void
}

/** Never splits a surrogate pair. */
export function partOf(text: string, offset: number): { part: string; end: number; range: string } {
  if (offset > 0 && offset >= text.length)
    throw badInput(`offset is past the end: there are ${text.length} characters.`)
  const cut = text.slice(offset, offset + PAGE_CHARS)
  const part = offset + cut.length < text.length ? cut.replace(/[\ud800-\udbff]$/, "") : cut
  const end = offset + part.length
  return { part, end, range: `This is characters ${offset} to ${end} of ${text.length}.` }
}

/** As many of `texts` as fit in `maxChars`, from the first. */
export function fitting(texts: string[], maxChars = PAGE_CHARS): string[] {
  let used = 0
  return texts.filter((text) => {
    used += text.length + 1
    return used <= maxChars
  })
}
