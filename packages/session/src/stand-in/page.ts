import { decodeText, harmless, plural, shortened } from "@crosstalk/client"
import { badInput } from "@crosstalk/protocol"

/** Well under the size at which a host turns a result into a file, which a stand-in could not open. */
export const PAGE_CHARS = 20_000
const MAX_LINE_CHARS = 1000
const PROSE_LINE = /[^\n]{1,4000}\n?|\n/gu

export interface Page {
  text: string
  /** Says how to get the rest, if there is more. */
  more: string | undefined
}

export interface PageOptions {
  /** Counts from 1. */
  from?: number
  maxLines?: number
  maxChars?: number
  /** How a line is shown. It runs only on the lines of this page. */
  show?(line: string, number: number): string
}

/** As many whole lines as fit, and always at least one. */
export function pageOf(lines: string[], options: PageOptions = {}): Page {
  const { from = 1, maxLines = lines.length, maxChars = PAGE_CHARS, show = clipped } = options
  if (from > Math.max(1, lines.length)) throw badInput(`from is past the end: it has ${plural(lines.length, "line")}.`)
  const shown: string[] = []
  let chars = 0
  for (const line of lines.slice(from - 1, from - 1 + maxLines)) {
    const text = show(line, from + shown.length)
    chars += text.length + 1
    if (chars > maxChars && shown.length > 0) break
    shown.push(text)
  }
  const last = from - 1 + shown.length
  const more = `[Lines ${from} to ${last} of ${lines.length}. For more, use from=${last + 1}.]`
  return { text: shown.join("\n"), more: last < lines.length ? more : undefined }
}

export function showPage(lines: string[], options?: PageOptions): string {
  const { text, more } = pageOf(lines, options)
  return more ? `${text}\n${more}` : text
}

/** For what people wrote, where no word may be lost: a very long line is broken, not clipped. */
export function prosePage(text: string, options: PageOptions): Page {
  return pageOf(harmless(text).match(PROSE_LINE) ?? [], { ...options, show: (line) => line.replace(/\n$/, "") })
}

export function clipped(line: string): string {
  const safe = harmless(line)
  return safe.length > MAX_LINE_CHARS ? `${shortened(safe, MAX_LINE_CHARS)} [line cut]` : safe
}

export function linesOf(text: string): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : []
}

/** Undefined for binary data. */
export function textOf(data: Buffer): string | undefined {
  return decodeText(data)?.text
}
