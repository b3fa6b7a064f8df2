import { DAY_MS, HOUR_MS, KIB, MIB, MINUTE_MS } from "@crosstalk/protocol"
import { oneLine } from "./fence.ts"

const MAX_EXCERPT_CHARS = 160

/** Times come from the relay, so `now` is by its clock too. */
export function ago(then: Date, now: Date): string {
  const age = now.getTime() - then.getTime()
  if (age < MINUTE_MS) return "just now"
  if (age < HOUR_MS) return `${Math.floor(age / MINUTE_MS)} min ago`
  if (age < 2 * DAY_MS) return `${Math.floor(age / HOUR_MS)} h ago`
  return `${Math.floor(age / DAY_MS)} days ago`
}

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
