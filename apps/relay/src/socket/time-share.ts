import { setImmediate as nextTurn, setTimeout as pause } from "node:timers/promises"
import { SECOND_MS } from "@crosstalk/protocol"
import pLimit from "p-limit"
import { TokenBucket } from "../token-bucket.ts"

/** The part of the relay's time that one person gets once their burst is spent, while others are using it too. */
const SHARE = 0.15
const BURST_MS = 3 * SECOND_MS
/** Someone with this much of their burst left is a light user. */
const LIGHT_FROM_MS = 2.5 * SECOND_MS
/** How long after a light user's request the heavy users stay slowed. */
const CONTENDED_FOR_MS = 5 * SECOND_MS
/** A longer query has more likely met a stalled database, which is not its sender's doing. */
const MAX_QUERY_CHARGE_MS = 700
/** Fewer than the database's pool, so that one person's sockets cannot fill it. */
const QUERIES_AT_ONCE = 6
/** Long enough for several small requests to be let through together, and so to share a commit. */
const RECHECK_MS = 50
/** A light user's requests come in runs. A heavy user's query waits for a gap this long. */
const GAP_MS = 10
/** It waits no longer than this many of its own queries take. */
const GAP_AWAITED_FOR_QUERIES = 3

/** Divides each moment evenly among the people who have a query running, and knows when light users are about. */
export class SharedClock {
  #running = 0
  #each = 0
  #at = performance.now()
  /** The last two light users, so that one of them is always someone else. */
  #latest: { user?: TimeShare; at: number } = { at: Number.NEGATIVE_INFINITY }
  #previous = this.#latest

  /** Returns the time that someone who had always been running would have had, and then counts them in or out. */
  advance(change: number): number {
    const now = performance.now()
    if (this.#running > 0) this.#each += (now - this.#at) / this.#running
    this.#at = now
    this.#running += change
    return this.#each
  }

  sawLight(user: TimeShare): void {
    if (this.#latest.user !== user) this.#previous = this.#latest
    this.#latest = { user, at: performance.now() }
  }

  /** Since the last request of a light user other than this one. */
  quietMs(user: TimeShare): number {
    return performance.now() - (this.#latest.user === user ? this.#previous : this.#latest).at
  }
}

/** One person's use of the relay's time. Past their share, their requests wait in order. None is refused. */
export class TimeShare {
  readonly #clock: SharedClock
  readonly #credit = new TokenBucket(BURST_MS, SHARE)
  readonly #paying = pLimit(1)
  readonly #queries = pLimit(QUERIES_AT_ONCE)
  #running = 0
  #chargedUpTo = 0
  #lastChargeMs = 0

  constructor(clock: SharedClock) {
    this.#clock = clock
  }

  /** Time that nobody else wanted runs up no debt. */
  spend(ms: number): void {
    const { level } = this.#credit
    if (level >= LIGHT_FROM_MS) this.#clock.sawLight(this)
    this.#credit.spend(this.#contended ? ms : Math.min(ms, level))
  }

  /** For work that made good the relay's own loss, which nobody can ask for twice. */
  refund(ms: number): void {
    this.#credit.spend(-ms)
  }

  /** Spends once any debt is paid off, if still `wanted`. Returns no promise if there is nothing to wait for. */
  pay(ms: number, wanted = () => true): Promise<void> | undefined {
    if (this.#paying.activeCount + this.#paying.pendingCount === 0 && !this.#inDebt) return void this.spend(ms)
    return this.#paying(async () => {
      while (this.#inDebt && wanted()) await pause(RECHECK_MS, undefined, { ref: false })
      if (wanted()) this.spend(ms)
    })
  }

  /** Runs a query in its turn. `ready` may hold it back further, at no charge. */
  query<Value>(ready: () => Promise<void>, work: () => Promise<Value>): Promise<Value> {
    return this.#queries(async () => {
      await this.pay(0)
      if (this.#heavy) await this.#awaitGap()
      // The embedded database never yields, so without this a queue of queries would shut out every other socket.
      await nextTurn()
      await ready()
      try {
        return await this.measure(work)
      } finally {
        this.#queries.concurrency = this.#heavy ? 1 : QUERIES_AT_ONCE
      }
    })
  }

  /** Charges for the time that `work` takes. Work that overlaps is charged once. */
  async measure<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#running++ === 0) this.#chargedUpTo = this.#clock.advance(1)
    try {
      return await work()
    } finally {
      const now = this.#clock.advance(--this.#running === 0 ? -1 : 0)
      this.#lastChargeMs = Math.min(now - this.#chargedUpTo, MAX_QUERY_CHARGE_MS)
      this.spend(this.#lastChargeMs)
      this.#chargedUpTo = now
    }
  }

  async #awaitGap(): Promise<void> {
    const until = performance.now() + GAP_AWAITED_FOR_QUERIES * this.#lastChargeMs
    // First, so that a request that came during the last query is seen.
    await nextTurn()
    while (this.#clock.quietMs(this) < GAP_MS && performance.now() < until) await pause(1)
  }

  get #contended(): boolean {
    return this.#clock.quietMs(this) < CONTENDED_FOR_MS
  }

  get #heavy(): boolean {
    return this.#credit.level < LIGHT_FROM_MS && this.#contended
  }

  get #inDebt(): boolean {
    return this.#credit.level < 0 && this.#contended
  }
}
