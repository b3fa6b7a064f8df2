import { type Account, logged, type Overlap } from "@crosstalk/client"
import { SECOND_MS } from "@crosstalk/protocol"
import type { SharedFile } from "../view.ts"

const LOOK_AGAIN_AFTER_MS = 30 * SECOND_MS

/** The overlaps of this machine's checkouts. Finding them runs git in each, so the page never waits for it. */
export class SharedFiles {
  readonly #account: Account
  readonly #changed: () => void
  #files: SharedFile[] = []
  #dueAt = 0

  constructor(account: Account, changed: () => void) {
    this.#account = account
    this.#changed = changed
  }

  latest(): SharedFile[] {
    if (performance.now() >= this.#dueAt) this.#look()
    return this.#files
  }

  async #look(): Promise<void> {
    const { overlaps, workspace, home } = this.#account
    this.#dueAt = Number.POSITIVE_INFINITY
    const byCheckout = new Map<string, Overlap[]>()
    for (const folder of new Set([workspace.folder, ...overlaps.folders()])) {
      const report = await overlaps.look({ folder }).catch(logged(home, "look for overlaps"))
      if (typeof report === "object") byCheckout.set(report.root, report.overlaps)
    }
    this.#files = [...byCheckout.values()].flat().map(({ handle, path, conflict }) => ({ handle, path, conflict }))
    this.#dueAt = performance.now() + LOOK_AGAIN_AFTER_MS
    this.#changed()
  }
}
