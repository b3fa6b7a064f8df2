import { KIB, MIB } from "@crosstalk/protocol"
import { oneLine } from "./harmless.ts"

const MAX_EXCERPT_CHARS = 160

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`
}

export function size(bytes: number): string {
  if (bytes < KIB) return `${bytes} B`
  return bytes < MIB ? `${(bytes / KIB).toFixed(1)} KiB` : `${(bytes / MIB).toFixed(1)} MiB`
}

export function shortened(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "")}…`
}

/** The start of someone's text, quoted on one line, for a human to know it by. */
export function excerptOf(text: string): string {
  const [first = "", ...rest] = text.trim().split("\n", 2)
  const line = shortened(oneLine(first).trim(), MAX_EXCERPT_CHARS)
  return JSON.stringify(rest.length > 0 && !line.endsWith("…") ? `${line} …` : line)
}
