import { EventEmitter } from "node:events"
import { setImmediate as nextTurn } from "node:timers/promises"
import { type BlindName, DAY_MS, isMuted, MAX_FOOTPRINTS_PER_PERSON, type PersonId, SELF } from "@crosstalk/protocol"
import { LRUCache } from "lru-cache"
import { checkoutOf } from "../git/checkouts.ts"
import { builtIn, isForReview } from "../git/taken-worktrees.ts"
import type { PresenceParts } from "../presence/parts.ts"
import { markFootprintsExplained, PublishedCheckouts } from "../store/published-checkouts.ts"
import { compare, type SharedFile } from "./compare.ts"
import { type ExchangeParts, type Fetched, FootprintExchange } from "./exchange.ts"
import { type FootprintContent, footprintOf, Hashes } from "./footprint.ts"
import { type Compared, type OverlapReport, type Owner, summarise } from "./report.ts"
import { type Obstacle, type Work, workIn } from "./work.ts"

/** An unchanged footprint is published again this often, so that its week runs from the last session. */
const RENEW_AFTER_MS = DAY_MS

type Parts = ExchangeParts & Pick<PresenceParts, "home" | "workspace">

export interface Look {
  /** By default, the account's. */
  folder?: string
  /**
   * `publish` gives the checkout a footprint. `update`, the default, only corrects or withdraws one that it has.
   * `compare` changes nothing on the relay, and goes by the checkout as it was last read.
   */
  mode?: "publish" | "update" | "compare"
}

interface Checkout {
  work: Work
  /** With each footprint, for as long as `work` holds. */
  shared: WeakMap<Fetched, SharedFile[]>
}

/** Compares a checkout's unmerged work with everyone else's, and keeps its own footprint current. */
export class Overlaps extends EventEmitter<{ changed: []; stale: [] }> {
  readonly #parts: Parts
  readonly #exchange: FootprintExchange
  readonly #published: PublishedCheckouts
  readonly #checkouts = new LRUCache<string, Checkout>({ max: MAX_FOOTPRINTS_PER_PERSON })
  /** Looks run one at a time, so that an older reading is never published after a newer one. */
  #last: Promise<unknown> = Promise.resolve()

  constructor(parts: Parts) {
    super()
    this.#parts = parts
    this.#exchange = new FootprintExchange(parts)
    this.#published = new PublishedCheckouts(parts.home)
    parts.connection.on("event", ({ event }) => event === "footprints_changed" && this.emit("changed"))
  }

  /** The relay may have lost our footprint, and keys, peers or hidden repositories may have changed. */
  afterSync(): void {
    this.#exchange.retryUnopened()
    this.emit("stale")
  }

  /** The folders of this machine's checkouts that have a footprint. */
  folders(): string[] {
    return this.#published.all().map(({ folder }) => folder)
  }

  /** Whether this person has yet to be told what a footprint shares. True once at most. */
  needsExplaining(): boolean {
    return markFootprintsExplained(this.#parts.home)
  }

  /** It does not connect, and throws if the relay is away. */
  look({ folder = this.#parts.workspace.folder, mode = "update" }: Look = {}): Promise<OverlapReport | Obstacle> {
    const looking = this.#last.then(() => this.#look(folder, mode))
    this.#last = looking.catch(() => {})
    return looking
  }

  async #look(folder: string, mode: Look["mode"]): Promise<OverlapReport | Obstacle> {
    if (mode !== "compare") await this.#withdrawRemoved()
    const root = this.#parts.workspace.otherAccountAt(folder) ? undefined : checkoutOf(folder)
    const checkout = root ? await this.#read(root, mode === "compare") : "no_repository"
    if (typeof checkout === "string") return checkout
    const { work, shared } = checkout
    const [name, all] = await Promise.all([this.#exchange.nameOf(work.root), this.#exchange.fetch(work.repos)])
    const own = all.find(({ person, checkout }) => person === this.#parts.contacts.me.id && checkout === name)
    if (mode === "publish" || (mode === "update" && own)) await this.#keepCurrent(work, name, own)

    const compared: Compared[] = []
    for (const fetched of all.filter((each) => each !== own)) {
      // Hooks are answered between two comparisons.
      if (!shared.has(fetched))
        shared.set(fetched, await nextTurn().then(() => compare(work, fetched.footprint, fetched.hashes)))
      compared.push({ fetched, shared: shared.get(fetched) ?? [] })
    }
    const takenFrom = builtIn(work.root)?.from
    return {
      root: work.root,
      changed: work.changes.length,
      partial: work.partial,
      ...summarise(compared, (person) => this.#owner(person, takenFrom)),
    }
  }

  async #read(root: string, mayBeOld: boolean): Promise<Checkout | Obstacle> {
    const earlier = this.#checkouts.get(root)
    if (earlier && mayBeOld) return earlier
    const work = await workIn(root, earlier?.work)
    if (work === earlier?.work) return earlier
    if (typeof work === "string") {
      this.#checkouts.delete(root)
      return work
    }
    const checkout = { work, shared: new WeakMap() }
    this.#checkouts.set(root, checkout)
    return checkout
  }

  async #keepCurrent(work: Work, name: BlindName, own: Fetched | undefined): Promise<void> {
    const { contacts, presenceKeys, workspace } = this.#parts
    const { repo } = await workspace.place(work.root)
    const hidden =
      (await this.#exchange.isHidden(repo ? [repo, ...work.repos] : work.repos)) || workspace.otherAccountAt(work.root)
    // A review's worktree holds someone else's work.
    if (work.changes.length === 0 || hidden || isForReview(builtIn(work.root))) {
      if (own) await this.#withdraw(name)
      return
    }
    const content = footprintOf(work, new Hashes((await presenceKeys.own()).salt))
    content.changedAt = contacts.relayTime(content.changedAt).getTime()
    const isCurrent =
      own?.generation === presenceKeys.generation &&
      contacts.relayTime().getTime() - own.storedAt < RENEW_AFTER_MS &&
      isSameWork(own.footprint, content)
    this.#published.add(name, work.root)
    if (!isCurrent) await this.#exchange.publish(name, work.repos, content)
  }

  async #withdrawRemoved(): Promise<void> {
    for (const { checkout, folder } of this.#published.all())
      if (checkoutOf(folder) !== folder || this.#parts.workspace.otherAccountAt(folder)) await this.#withdraw(checkout)
  }

  async #withdraw(checkout: BlindName): Promise<void> {
    await this.#exchange.withdraw(checkout)
    this.#published.remove(checkout)
  }

  #owner(person: PersonId, takenFrom: PersonId | undefined): Owner {
    const { contacts, attention } = this.#parts
    return {
      handle: person === contacts.me.id ? SELF : contacts.handleOf(person),
      quiet: person === takenFrom || isMuted(attention.current, person, contacts.relayTime()),
    }
  }
}

function isSameWork(one: FootprintContent, other: FootprintContent): boolean {
  const text = ({ partial, commits, files }: FootprintContent): string => JSON.stringify([partial, commits, files])
  return text(one) === text(other)
}
