import { hashOf } from "@crosstalk/protocol"
import { eachLine } from "./patch.ts"

/** Lines from `start` up to `end`, counted from 0. An empty span is the gap before `start`. */
export interface Span {
  start: number
  end: number
}

/** One run of changed lines. Its own span is in the old file. */
export interface Hunk extends Span {
  now: Span
  /** A hash of the new lines. */
  text: string
}

/** `whole`: the file has changed, and git does not merge it by lines. */
export type Hunks = Hunk[] | "whole" | "unknown"

/** As in git's merge, changes to neighbouring lines touch. */
export function touch(one: Span, other: Span): boolean {
  return one.start <= other.end && other.start <= one.end
}

export function sameSpan(one: Span, other: Span): boolean {
  return one.start === other.start && one.end === other.end
}

/** Reads one file's part of a unified diff. Every line of context ends a hunk. */
export function hunksIn(diff: string): Hunk[] {
  const runs: Hunk[] = []
  let [before, after, sign] = [0, 0, " "]
  for (const line of eachLine(diff)) {
    if (line[0] === "@") {
      ;[before, after, sign] = [firstLine(line, /-(\d+)(,0 )?/), firstLine(line, /\+(\d+)(,0 )?/), " "]
      continue
    }
    const missingNewline = line[0] === "\\"
    if (sign === " " && /^[+-]/.test(line))
      runs.push({ start: before, end: before, now: { start: after, end: after }, text: "" })
    if (!missingNewline) {
      sign = line[0] ?? " "
      before += Number(sign !== "+")
      after += Number(sign !== "-")
    }
    const run = runs.at(-1)
    if (!run || sign === " ") continue
    run.end = before
    run.now.end = after
    if (sign === "+") run.text += `${line}\n`
  }
  return runs.map((run) => ({ ...run, text: hashOf(run.text) }))
}

/** A header counts from 1, but names the line before an empty side. */
function firstLine(header: string, side: RegExp): number {
  const [, number, empty] = side.exec(header) ?? []
  return Number(number) - (empty ? 0 : 1)
}

/** Where `span` of the old file is after `hunks`. An end that touches a hunk moves out to cover it. */
export function spanAfter(span: Span, hunks: Hunk[]): Span {
  const first = hunks.findLast(({ start }) => start <= span.start)
  const last = hunks.findLast(({ start }) => start <= span.end)
  const shifted = (line: number, by: Hunk | undefined): number => (by ? line + by.now.end - by.end : line)
  return {
    start: first && span.start <= first.end ? first.now.start : shifted(span.start, first),
    end: last && span.end <= last.end ? last.now.end : shifted(span.end, last),
  }
}
