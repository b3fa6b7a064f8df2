import type { Message } from "@crosstalk/protocol"

/** Where a message's code starts, and which slices hold it. */
export interface CarriedCode {
  /** What the diff applies to. Undefined if it starts from nothing. */
  base?: string
  /** The commit to check out. Undefined if the sender had none. */
  head?: string
  diff?: number
  commits?: number
}

/** A handoff's work, or else the message's first diff. */
export function carriedCode({ content }: Message): CarriedCode | undefined {
  const { handoff = {}, slices = [] } = content
  const indexOf = (wanted: string): number | undefined => {
    const index = slices.findIndex(({ kind }) => kind === wanted)
    return index < 0 ? undefined : index
  }
  const commits = indexOf("commits")
  if (handoff.base || handoff.head)
    return { base: handoff.base, head: handoff.head ?? handoff.base, diff: handoff.diff, commits }
  const diff = indexOf("diff")
  const slice = slices[diff ?? -1]
  // A diff that 0.1.0 stored names its base only in its label, abbreviated.
  const base = slice?.base ?? /\(([0-9a-f]{10})\)$/.exec(slice?.label ?? "")?.[1]
  return slice && { base, head: base, diff, commits }
}

export function isReturnedWork(message: Message): boolean {
  return message.outcome === "done" && carriedCode(message) !== undefined
}

export type Fit =
  | "other_repository"
  | "base_missing"
  | "no_changes"
  | "applies_to_head"
  | "applies_to_base"
  | "whole_history"
  | "untried"
  | "broken"
