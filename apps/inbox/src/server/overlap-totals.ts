import { type Account, logged, type OverlapCounts } from "@crosstalk/client"
import { groupBy, SECOND_MS } from "@crosstalk/protocol"
import type { Snapshot } from "../view.ts"

const RECOUNT_AFTER_MS = 30 * SECOND_MS

/** Counts overlaps over this machine's checkouts. That runs git in each, so the page never waits for it. */
export class OverlapTotals {
  readonly #account: Account
  #totals: Snapshot["overlaps"] = []
  #dueAt = 0

  constructor(account: Account) {
    this.#account = account
  }

  latest(): Snapshot["overlaps"] {
    if (performance.now() >= this.#dueAt) this.#recount()
    return this.#totals
  }

  async #recount(): Promise<void> {
    const { overlaps, workspace, home } = this.#account
    this.#dueAt = Number.POSITIVE_INFINITY
    const byCheckout = new Map<string, OverlapCounts[]>()
    for (const folder of new Set([workspace.folder, ...overlaps.folders()])) {
      const report = await overlaps.look({ folder }).catch(logged(home, "look for overlaps"))
      if (typeof report === "object") byCheckout.set(report.root, report.people)
    }
    const sharing = [...byCheckout.values()].flat().filter(({ shared }) => shared > 0)
    this.#totals = Array.from(
      groupBy(sharing, ({ handle }) => handle),
      ([handle, counts]) => ({
        handle,
        shared: counts.reduce((sum, { shared }) => sum + shared, 0),
        conflicts: counts.reduce((sum, { conflicts }) => sum + conflicts, 0),
      }),
    )
    this.#dueAt = performance.now() + RECOUNT_AFTER_MS
  }
}
