/** The relay's positions between these two, neither included. */
export interface Range {
  after: number
  before: number
}

/** Above every position. The newest gap always reaches it, since mail can arrive at any moment. */
export const END = Number.MAX_SAFE_INTEGER

/** Gaps are the ranges that are still to be copied. They never overlap, and the newest is first. */
export function withoutRange(gaps: Range[], copied: Range): Range[] {
  return gaps
    .flatMap(({ after, before }) => [
      { after: Math.max(after, copied.before - 1), before },
      { after, before: Math.min(before, copied.after + 1) },
    ])
    .filter(holdsAny)
}

export function withRange(gaps: Range[], missing: Range): Range[] {
  return [...withoutRange(gaps, missing), missing].sort((a, b) => b.before - a.before)
}

export function holdsAny({ after, before }: Range): boolean {
  return before - after > 1
}
