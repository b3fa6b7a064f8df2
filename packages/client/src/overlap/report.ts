import { groupBy, type PersonId } from "@crosstalk/protocol"
import type { Lines, SharedFile } from "./compare.ts"
import type { Fetched } from "./exchange.ts"

/** A file that this checkout and someone else's both change. */
export interface Overlap extends Omit<SharedFile, "routine"> {
  /** `me` for another checkout of one's own. */
  handle: string
  /** When that work last changed, by the relay's clock. */
  changedAt: Date
  /** Sessions warn of it: it is a conflict, and no routine one. */
  warns: boolean
}

/** One person's unmerged work in this repository, in numbers of files. */
export interface OverlapCounts {
  handle: string
  changed: number
  shared: number
  conflicts: number
  partial: boolean
}

export interface OverlapReport {
  root: string
  /** Conflicts first. One for each file and person. */
  overlaps: Overlap[]
  people: OverlapCounts[]
  /** How many files this checkout changes. */
  changed: number
  /** This checkout has more changes than a footprint holds. */
  partial: boolean
}

export interface Compared {
  fetched: Fetched
  shared: SharedFile[]
}

export interface Owner {
  handle: string
  /** Their conflicts are listed, and not warned of. */
  quiet: boolean
}

/** Joins the comparisons with all of each person's checkouts. */
export function summarise(
  compared: Compared[],
  ownerOf: (person: PersonId) => Owner,
): Pick<OverlapReport, "overlaps" | "people"> {
  const overlaps: Overlap[] = []
  const people: OverlapCounts[] = []
  for (const [person, checkouts] of groupBy(compared, ({ fetched }) => fetched.person)) {
    const owner = ownerOf(person)
    const theirs = overlapsWith(owner, checkouts)
    const footprints = checkouts.map(({ fetched }) => fetched.footprint)
    overlaps.push(...theirs)
    people.push({
      handle: owner.handle,
      changed: new Set(footprints.flatMap(({ files }) => files.map(({ path }) => path))).size,
      shared: theirs.length,
      conflicts: theirs.filter(({ conflict }) => conflict).length,
      partial: footprints.some(({ partial }) => partial),
    })
  }
  const order = ({ conflict, path, handle }: Overlap): string => `${conflict ? 0 : 1}${path}\0${handle}`
  return {
    overlaps: overlaps.sort((one, other) => (order(one) < order(other) ? -1 : 1)),
    people: people.sort((one, other) => (one.handle < other.handle ? -1 : 1)),
  }
}

function overlapsWith({ handle, quiet }: Owner, checkouts: Compared[]): Overlap[] {
  const files = checkouts.flatMap(({ fetched: { footprint, storedAt }, shared }) =>
    shared.map((file) => ({ ...file, at: Math.min(footprint.changedAt, storedAt) })),
  )
  return Array.from(
    groupBy(files, ({ path }) => path),
    ([path, all]) => {
      const conflicts = all.filter(({ conflict }) => conflict)
      const conflict = conflicts.length > 0
      const lines = new Map(conflicts.flatMap((file) => file.lines).map((each): [string, Lines] => [`${each}`, each]))
      return {
        ...{ path, handle, conflict, lines: [...lines.values()].sort(([one], [other]) => one - other) },
        changedAt: new Date(Math.max(...(conflict ? conflicts : all).map(({ at }) => at))),
        warns: !quiet && conflicts.some(({ routine }) => !routine),
      }
    },
  )
}
