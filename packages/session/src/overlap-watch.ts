import { join } from "node:path"
import { type Account, type Look, logFailure, type Overlap, stampOfFile } from "@crosstalk/client"
import { isRefused } from "@crosstalk/protocol"
import { FOOTPRINT_TERMS, overlapWarning } from "@crosstalk/text/overlaps"

/** Lets the hook that asked for a look be answered before git starts, and joins the events of one tool call. */
const SETTLE_MS = 20

/** `checkout` reads the checkout again. `peers` only fetches footprints, and compares them with the last reading. */
type Scope = "checkout" | "peers"
type Reader = "model" | "human"

/** A conflict that the last look found. */
interface Found {
  overlap: Overlap
  /** The same for one file and person. */
  key: string
  file: string
  /** Of the file, at that look. */
  stamp: string
}

/**
 * Keeps a session's footprint current, and works out what to warn of. All of that happens in the background: a hook
 * only asks for a look, and takes the line that an earlier one left.
 */
export class OverlapWatch {
  readonly #account: Account
  readonly #restMs: number
  readonly #told: Record<Reader, Set<string>> = { model: new Set(), human: new Set() }
  #found: Found[] = []
  /** Whether the checkout may have changes, without which no peer's can matter. */
  #hasChanges = true
  /** A session that is only open publishes nothing new. */
  #atWork = false
  #wanted: Scope | undefined
  #timer: NodeJS.Timeout | undefined
  #running = false
  #restsUntil = 0
  #closed = false

  /** `restMs` is the least time between two looks. */
  constructor(account: Account, restMs: number) {
    this.#account = account
    this.#restMs = restMs
    account.overlaps.on("stale", () => this.#want("checkout"))
    account.overlaps.on("changed", () => this.#hasChanges && this.#want("peers"))
  }

  /** The checkout may have changed. */
  touch(): void {
    if (!this.#atWork && this.#account.overlaps.needsExplaining()) this.#account.emit("news", FOOTPRINT_TERMS)
    this.#atWork = true
    this.#want("checkout")
  }

  /**
   * The line about the conflicts that `reader` has not been told of. With `afterPause`, the human may have changed the
   * checkout since the last look, so a conflict in a file that has changed waits for the next.
   */
  take(reader: Reader, afterPause = false): string | undefined {
    const told = this.#told[reader]
    this.#found = this.#found.filter(
      ({ key, file, stamp }) => !afterPause || told.has(key) || stampOfFile(file) === stamp,
    )
    const untold = this.#found.filter(({ key }) => !told.has(key))
    for (const { key } of untold) told.add(key)
    const overlaps = untold.map(({ overlap }) => overlap)
    return overlaps.length > 0 ? overlapWarning(overlaps, this.#account.now()) : undefined
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
  }

  #want(scope: Scope): void {
    if (this.#wanted !== "checkout") this.#wanted = scope
    if (this.#timer || this.#running || this.#closed) return
    this.#timer = setTimeout(() => this.#start(), Math.max(SETTLE_MS, this.#restsUntil - performance.now())).unref()
  }

  #start(): void {
    const [scope, started] = [this.#wanted, performance.now()]
    this.#wanted = undefined
    this.#timer = undefined
    this.#running = true
    this.#look(scope).then(() => {
      this.#running = false
      // Where git is slow, it runs for half of the time at most.
      this.#restsUntil = started + Math.max(this.#restMs, 2 * (performance.now() - started))
      if (this.#wanted) this.#want(this.#wanted)
    })
  }

  /** A look that finds the relay away is repeated after the sync of the next connection. */
  async #look(scope: Scope | undefined): Promise<void> {
    try {
      const compared = scope === "peers" ? await this.#conflicts("compare") : undefined
      const stamps = new Map(this.#found.map(({ key, stamp }) => [key, stamp]))
      // A new warning must not rest on an old reading of the checkout.
      this.#found = compared?.every(({ key }) => stamps.has(key))
        ? compared.map((found) => ({ ...found, stamp: stamps.get(found.key) ?? "" }))
        : await this.#conflicts(this.#atWork ? "publish" : "update")
    } catch (error) {
      this.#found = []
      if (isRefused(error, "too_fast")) this.#wanted = "checkout"
      else if (!this.#closed && !isRefused(error, "unreachable"))
        logFailure(this.#account.home, "look for overlaps", error)
    }
  }

  async #conflicts(mode: Look["mode"]): Promise<Found[]> {
    const report = await this.#account.overlaps.look({ mode })
    this.#hasChanges = typeof report !== "string" && report.changed > 0
    if (typeof report === "string") return []
    return report.overlaps
      .filter(({ warns }) => warns)
      .map((overlap) => {
        const file = join(report.root, overlap.path)
        return { overlap, file, key: `${overlap.handle} ${file}`, stamp: stampOfFile(file) }
      })
  }
}
