/** Whether git would merge two changes to one file, judged from ours and from the footprint of theirs. */
import type { FootprintFile } from "@crosstalk/protocol"
import { type Hunk, type Hunks, type Span, sameSpan, spanAfter, touch } from "../git/hunks.ts"
import type { Change } from "./changes.ts"
import type { Hashes } from "./footprint.ts"

export interface Sides {
  ours: Change
  theirs: FootprintFile
  /** Their hashes. */
  hashes: Hashes
  /** From their base to ours. */
  drift: Hunks
  /** If one branch grew from the other: the file's blob where they parted, and its hunks since our base. */
  inherited?: { blob: string; hunks: Hunks }
}

/**
 * `merged`: our base has their change already. `clean` is also the verdict where the lines cannot be compared. A
 * conflict gives our hunks that are in it, and none if it is about the whole file.
 */
export type Verdict = "merged" | "clean" | { conflict: Hunk[] }

const WHOLE_FILE: Verdict = { conflict: [] }

export function judge(sides: Sides): Verdict {
  const { ours, theirs, hashes, inherited } = sides
  const isTheirs = (blob: string | undefined): boolean => !!blob && hashes.content(ours.oldPath, blob) === theirs.result
  if (ours.base !== theirs.base && isTheirs(ours.base)) return "merged"
  if (inherited && (inherited.blob === ours.result || isTheirs(inherited.blob))) return "clean"
  // One of the bases has a file that the other lacks.
  if (!ours.base !== !theirs.base) return "clean"
  if (!ours.result && !theirs.result) return "clean"
  if (!ours.result || !theirs.result) return WHOLE_FILE
  if (ours.path !== ours.oldPath && theirs.renamedTo && theirs.renamedTo !== hashes.path(ours.path)) return WHOLE_FILE
  return isTheirs(ours.result) ? "clean" : judgeContent(sides)
}

function judgeContent({ ours, theirs, hashes, drift, inherited }: Sides): Verdict {
  const shared = inherited?.hunks ?? []
  if (ours.hunks === "unknown" || theirs.hunks === "unknown" || drift === "unknown" || !Array.isArray(shared))
    return "clean"
  if (ours.hunks.length === 0 || theirs.hunks.length === 0) return "clean"
  if (ours.hunks === "whole" || theirs.hunks === "whole" || drift === "whole") return WHOLE_FILE

  const isSame = (hunk: Hunk, other: Span & { text: string }): boolean =>
    sameSpan(hunk, other) && hashes.content(ours.oldPath, hunk.text) === other.text
  const unmerged = theirs.hunks
    .map(([start, end, text]) => ({ start, end, text }))
    .filter((other) => !drift.some((hunk) => isSame(hunk, other)))
    .map((other) => ({ ...other, ...spanAfter(other, drift) }))
  if (unmerged.length === 0) return "merged"
  const conflict = ours.hunks.filter(
    (hunk) =>
      unmerged.some((other) => touch(hunk, other) && !isSame(hunk, other)) &&
      // Both sides show an inherited change as their own, and the footprint does not say who has changed it since.
      !shared.some((other) => touch(hunk, other)),
  )
  return conflict.length > 0 ? { conflict } : "clean"
}
