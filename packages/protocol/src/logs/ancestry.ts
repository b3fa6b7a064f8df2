import type { Hash } from "../base/ids.ts"
import { Refused } from "../wire/refusal.ts"

export interface Linked {
  hash: Hash
  /** Empty for a log's first entry. */
  parents: readonly Hash[]
}

interface Place<Entry> {
  entry: Entry
  depth: number
  chain: number
  /** For each chain, how many of its entries are this one or come before it. */
  reach: number[]
}

/**
 * Which entries of a log were written with knowledge of which. The entries are split into chains, and each has a vector
 * clock over those. A log that never forked is one chain.
 */
export class Ancestry<Entry extends Linked> {
  readonly #places = new Map<Hash, Place<Entry>>()
  readonly #chains: Entry[][] = []
  readonly #tips = new Set<Hash>()

  /** Parents must come before their children. */
  constructor(entries: Iterable<Entry> = []) {
    for (const entry of entries) this.add(entry)
  }

  add(entry: Entry): void {
    const { hash, parents } = entry
    const reach: number[] = []
    let depth = 0
    const isFirst = this.#places.size === 0
    if (this.has(hash) || isFirst !== (parents.length === 0) || new Set(parents).size < parents.length)
      throw new Refused({ code: "bad_log_entry" })
    for (const parent of parents) {
      const above = this.#places.get(parent)
      if (!above) throw new Refused({ code: "bad_log_entry" })
      depth = Math.max(depth, above.depth + 1)
      for (const [chain, count = 0] of above.reach.entries()) reach[chain] = Math.max(reach[chain] ?? 0, count)
      this.#tips.delete(parent)
    }
    let chain = this.#chains.findIndex(({ length }, index) => reach[index] === length)
    if (chain < 0) chain = this.#chains.push([]) - 1
    reach[chain] = (this.#chains[chain] as Entry[]).push(entry)
    this.#places.set(hash, { entry, depth, chain, reach })
    this.#tips.add(hash)
  }

  /** The entries that no other follows. There are several while a fork is open. */
  get tips(): Hash[] {
    return [...this.#tips].sort()
  }

  has(hash: Hash): boolean {
    return this.#places.has(hash)
  }

  /** Whether `later` is `earlier`, or was written with knowledge of it. */
  follows(later: Hash, earlier: Hash): boolean {
    const { chain = 0, reach } = this.#places.get(earlier) ?? {}
    return (this.#places.get(later)?.reach[chain] ?? 0) >= (reach?.[chain] ?? Number.POSITIVE_INFINITY)
  }

  /** The entries on other branches: neither it nor they knew of the other. */
  concurrentWith({ hash }: Linked): Entry[] {
    const found: Entry[] = []
    for (const [index, chain] of this.#chains.entries()) {
      for (let at = this.#places.get(hash)?.reach[index] ?? 0; at < chain.length; at++) {
        const other = chain[at] as Entry
        if (this.follows(other.hash, hash)) break
        found.push(other)
      }
    }
    return found
  }

  /** The log as it was known to whoever named these entries. */
  upTo(heads: readonly Hash[]): Ancestry<Entry> {
    return new Ancestry(this.entries().filter(({ hash }) => heads.some((head) => this.follows(head, hash))))
  }

  /** In the order in which they were added. */
  entries(): Entry[] {
    return [...this.#places.values()].map(({ entry }) => entry)
  }

  /** In one order that is the same for everyone who holds these entries, however they came by them. */
  ordered(): Entry[] {
    return [...this.#places.values()]
      .sort((one, other) => one.depth - other.depth || (one.entry.hash < other.entry.hash ? -1 : 1))
      .map(({ entry }) => entry)
  }
}
