import { setTimeout as pause } from "node:timers/promises"
import { type Account, logged, type Overlap } from "@crosstalk/client"
import { SECOND_MS } from "@crosstalk/protocol"
import type { SharedFile } from "../view.ts"

/** Nothing tells of an edit that is made here with no session open. */
const LOOK_AGAIN_AFTER_MS = 30 * SECOND_MS
/** A busy team's footprints change several times a second. */
const REST_MS = 2 * SECOND_MS

/** The overlaps of this machine's checkouts. Finding them runs git in each, so the page never waits for it. */
export class SharedFiles {
  readonly #account: Account
  readonly #changed: () => void
  #files: SharedFile[] = []
  /** A look is running, or ended a moment ago. */
  #resting = false
  #dueAt = 0

  constructor(account: Account, changed: () => void) {
    this.#account = account
    this.#changed = changed
    account.overlaps.on("changed", () => {
      this.#dueAt = 0
      if (!this.#resting) changed()
    })
  }

  /** An open page calls it at each change and every few seconds, so git runs only while someone is watching. */
  latest(): SharedFile[] {
    if (!this.#resting && performance.now() >= this.#dueAt) this.#look()
    return this.#files
  }

  async #look(): Promise<void> {
    const { overlaps, workspace, home } = this.#account
    this.#resting = true
    this.#dueAt = performance.now() + LOOK_AGAIN_AFTER_MS
    const byCheckout = new Map<string, Overlap[]>()
    for (const folder of new Set([workspace.folder, ...overlaps.folders()])) {
      const report = await overlaps.look({ folder }).catch(logged(home, "look for overlaps"))
      if (typeof report === "object") byCheckout.set(report.root, report.overlaps)
    }
    this.#files = [...byCheckout.values()].flat().map(({ handle, path, conflict }) => ({ handle, path, conflict }))
    this.#changed()
    await pause(REST_MS, undefined, { ref: false })
    this.#resting = false
    if (this.#dueAt === 0) this.#changed()
  }
}
