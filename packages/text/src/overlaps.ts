import type { Obstacle, Overlap, OverlapCounts, OverlapReport } from "@crosstalk/client"
import { harmlessJson, plural, shortened } from "@crosstalk/client"
import { groupBy, MAX_LABEL_CHARS, SELF } from "@crosstalk/protocol"
import { ago } from "./time.ts"

const MAX_FILES_NAMED = 5
const MAX_RANGES_NAMED = 3

export const FOOTPRINT_TERMS =
  "To warn of merge conflicts, your sessions share with peers the line ranges and hashes of your unmerged changes, and no paths or code. `crosstalk hide` in a repository stops that."

export const OBSTACLES: Record<Obstacle, string> = {
  no_repository: "Run this inside a git repository.",
  no_default_branch:
    "This checkout shares no history with a remote's default branch, so its unmerged work is unknown. Try git fetch, then git remote set-head origin --auto.",
  mid_merge: "A merge, rebase or bisect is under way here. Finish it, then look again.",
}

/** One line, for a model and its human. The paths and lines are ours, and a handle has a fixed form. */
export function overlapWarning(overlaps: Overlap[], now: Date): string {
  const named = overlaps.slice(0, MAX_FILES_NAMED)
  const clauses = Array.from(
    groupBy(named, ({ handle }) => handle),
    ([handle, files]) => {
      const newest = new Date(Math.max(...files.map(({ changedAt }) => changedAt.getTime())))
      const [only, second] = files
      const single = !second && !only?.lines.some(([first, last], index) => index > 0 || first < last)
      const places = files.map((file) => placeOf(file, MAX_RANGES_NAMED)).join(" and ")
      return `${places} ${single ? "conflicts" : "conflict"} with ${workOf(handle)} (${ago(newest, now)})`
    },
  )
  const rest = overlaps.length - named.length
  return [...clauses, ...(rest > 0 ? [`\`crosstalk overlaps\` lists ${rest} more`] : [])].join("; ")
}

export function showOverlaps({ overlaps }: OverlapReport, now: Date): string {
  const lines = overlaps.map(
    (each) =>
      `${each.conflict ? "conflict " : "same file"}  ${placeOf(each)}, with ${workOf(each.handle)} (${ago(each.changedAt, now)})`,
  )
  return lines.join("\n") || "Nobody else's unmerged work changes the files that this checkout changes."
}

/** One line for each footprint that leaves changes out. */
export function partialFootprints({ partial, people }: OverlapReport): string[] {
  const whose = people
    .filter((each) => each.partial)
    .map(({ handle }) => (handle === SELF ? "Another checkout of yours" : `A checkout of ${handle}'s`))
  return [...(partial ? ["This checkout"] : []), ...whose].map(
    (checkout) => `${checkout} has too many changes, so its footprint is partial, and conflicts may be missed.`,
  )
}

/** Empty if nobody else has unmerged work in this repository. */
export function showOverlapCounts(report: OverlapReport): string[] {
  if (report.people.length === 0) return []
  const counts = report.people.map(
    (each) => `  ${each.handle === SELF ? "your other checkouts" : each.handle}: ${overlapCounts(each)}`,
  )
  return [
    "Unmerged work in this repository (`crosstalk overlaps` names the files that you share):",
    ...counts,
    ...partialFootprints(report),
  ]
}

function overlapCounts({ changed, shared, conflicts }: OverlapCounts): string {
  return `${plural(changed, "file")} changed, ${shared} shared with yours, ${plural(conflicts, "conflict")}`
}

function workOf(handle: string): string {
  return handle === SELF ? "unmerged work in another of your checkouts" : `${handle}'s unmerged work`
}

function placeOf({ path, lines }: Overlap, maxRanges = lines.length): string {
  const ranges = lines.slice(0, maxRanges).map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`))
  const listed = [...ranges, ...(lines.length > maxRanges ? ["…"] : [])].join(", ")
  return [pathText(path), listed && `${/^\d+$/.test(listed) ? "line" : "lines"} ${listed}`].filter(Boolean).join(" ")
}

/** A name that could pass for prose or markup is quoted. */
function pathText(path: string): string {
  const short = shortened(path, MAX_LABEL_CHARS)
  return /^[\p{L}\p{N}_./@+[\]()$~-]+$/u.test(short) ? short : harmlessJson(short).replaceAll("<", "\\u003c")
}
