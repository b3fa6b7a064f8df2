import {
  entriesNotIn,
  type Hash,
  isRefused,
  type Log,
  type LogRules,
  type LogTail,
  type NeedsUpgrade,
  type Params,
  Refused,
  replayLog,
  type Voucher,
} from "@crosstalk/protocol"
import { type LogFiles, REFETCH, storedLog } from "../store/contact-files.ts"

export type Grants = Pick<LogTail, "theirGrant" | "myGrantVersion" | "barred">
export type Extend<State> = (trusted: readonly string[], added: readonly string[]) => Promise<Log<State>>
export type VouchedEntries = Params<"log.handBack">["entries"]

interface Held<State> {
  log: Log<State>
  vouchers: Record<Hash, Voucher>
  /** How many of the first entries have vouchers. The relay is asked for the rest again, to get theirs. */
  vouched: number
}

/** The verified logs of one kind. No entry is ever dropped from one. */
export class LogBook<Change, State> {
  readonly files: LogFiles
  /** Logs of which the relay's whole copy does not verify. */
  readonly forked = new Set<Hash>()
  /**
   * Logs with an entry from a later release. They are read up to that entry, and nothing is sent to their person or
   * room.
   */
  readonly stopped = new Map<Hash, NeedsUpgrade>()
  /** The entries of each log that we held and the relay did not show, at the last sync. */
  readonly lost = new Map<Hash, VouchedEntries>()
  /** Logs whose lost entries the relay would not take back. */
  readonly refused = new Set<Hash>()
  readonly #rules: LogRules<Change, State>
  readonly #held = new Map<Hash, Held<State>>()
  readonly #grants = new Map<Hash, Grants>()
  /** Logs whose tail did not fit ours. After a restore the relay may hold other entries, so the whole log is fetched. */
  readonly #doubted = new Set<Hash>()

  constructor(files: LogFiles, rules: LogRules<Change, State>) {
    this.files = files
    this.#rules = rules
    for (const id of files.ids()) {
      const stored = files.read(id)
      try {
        if (stored) this.#hold(replayLog(rules, stored.entries), stored.vouchers)
      } catch (error) {
        if (!isRefused(error, "upgrade_needed"))
          throw new Refused({ code: "damaged_file", path: files.pathOf(id), remedy: REFETCH })
      }
      this.#noteStop(id, this.get(id)?.stopped)
      this.#grants.set(id, { theirGrant: stored?.grant })
    }
  }

  get(id: Hash): Log<State> | undefined {
    return this.#held.get(id)?.log
  }

  all(): Log<State>[] {
    return [...this.#held.values()].map(({ log }) => log)
  }

  grants(id: Hash): Grants {
    return this.#grants.get(id) ?? {}
  }

  /** How many entries of each log the relay need not send. */
  have(): [Hash, number][] {
    return [...this.#held].map(([id, { vouched }]) => [id, this.#doubted.has(id) ? 0 : vouched])
  }

  /** Whether a log must be fetched whole before anything can be said of it. */
  get inDoubt(): boolean {
    return [...this.#doubted].some((id) => !this.forked.has(id))
  }

  /** Why nothing may be sent to this log's person or room, if so. `name` is what the user calls them. */
  objection(id: Hash, name: string): Refused | undefined {
    if (this.forked.has(id)) return new Refused({ code: "log_forked", name })
    const stopped = this.stopped.get(id)
    return stopped && new Refused({ code: "upgrade_needed", what: `Mail to and from ${name}`, ...stopped })
  }

  isUsable(id: Hash): boolean {
    return !this.forked.has(id) && !this.stopped.has(id)
  }

  /** Adds to what is held, which a sync or an append may have extended meanwhile. */
  keep(log: Log<State>, added: Record<Hash, Voucher>): void {
    const held = this.#held.get(log.id)
    const others = entriesNotIn(log.entries, held?.log.entries ?? [])
    const whole = others.length > 0 ? replayLog(this.#rules, [...log.entries, ...others]) : log
    const vouchers = { ...held?.vouchers, ...added }
    this.#hold(whole, vouchers)
    this.files.write(log.id, { entries: whole.entries, vouchers, grant: this.grants(log.id).theirGrant ?? undefined })
  }

  /** The entries that do not lead up to `tips`, each with its voucher. */
  entriesBeyond({ id, entries, ancestry }: Log<State>, tips: readonly Hash[]): VouchedEntries {
    return ancestry
      .entries()
      .flatMap(({ hash }, index) =>
        tips.some((tip) => ancestry.follows(tip, hash))
          ? []
          : { entry: entries[index] as string, voucher: this.#held.get(id)?.vouchers[hash] },
      )
  }

  /**
   * Takes in the relay's answer to a request that was made when we held `known`. Gives the logs that have just forked or
   * stopped.
   */
  async merge(tails: LogTail[], known: Log<State>[], extend: Extend<State>): Promise<Log<State>[]> {
    const held = new Map(known.map((log) => [log.id, log]))
    const newlyUnusable = await Promise.all(tails.map((tail) => this.#mergeOne(tail, held.get(tail.id), extend)))
    const shown = new Map(tails.map(({ id, tips }) => [id, tips]))
    this.lost.clear()
    for (const { id, tips: ours } of known) {
      const tips = shown.get(id) ?? []
      if (tips.join() === ours.join() || this.#doubted.has(id) || this.stopped.has(id)) continue
      const before = new Set(held.get(id)?.entries)
      const lost = this.entriesBeyond(this.get(id) as Log<State>, tips).filter(({ entry }) => before.has(entry))
      if (lost.length > 0) this.lost.set(id, lost)
    }
    for (const id of this.refused) if (!this.lost.has(id)) this.refused.delete(id)
    for (const id of this.#doubted) if (!shown.has(id)) this.#doubted.delete(id)
    return newlyUnusable.flat()
  }

  async #mergeOne(tail: LogTail, before: Log<State> | undefined, extend: Extend<State>): Promise<Log<State>[]> {
    const { id, tips, entries, vouchers, grantHeld, ...grants } = tail
    const unreadable = (error: unknown): undefined => {
      if (error instanceof Refused && error.refusal.code === "upgrade_needed")
        this.#noteStop(id, { needs: error.refusal.needs })
    }
    const added = entriesNotIn(before?.entries ?? [], entries)
    const log = added.length > 0 ? await extend(before?.entries ?? [], added).catch(unreadable) : before
    if (log?.id !== id || (!log.stopped && !tips.every((tip) => log.ancestry.has(tip)))) {
      if (!before || this.forked.has(id)) return []
      if (this.#doubted.has(id)) this.forked.add(id)
      this.#doubted.add(id)
      return this.forked.has(id) ? [before] : []
    }
    const earlier = this.grants(id)
    if (grantHeld) grants.theirGrant = earlier.theirGrant
    this.forked.delete(id)
    this.#doubted.delete(id)
    this.#grants.set(id, { ...grants, barred: grants.barred ?? earlier.barred })
    if (entries.length > 0 || (grants.theirGrant ?? null) !== (earlier.theirGrant ?? null))
      this.keep(log, storedLog(tail).vouchers)
    return this.#noteStop(id, log.stopped) ? [log] : []
  }

  #hold(log: Log<State>, vouchers: Record<Hash, Voucher>): void {
    const unvouched = log.ancestry.entries().findIndex(({ hash }) => !vouchers[hash])
    this.#held.set(log.id, { log, vouchers, vouched: unvouched < 0 ? log.entries.length : unvouched })
  }

  /** Gives whether the log has only now stopped. */
  #noteStop(id: Hash, stopped: NeedsUpgrade | undefined): boolean {
    const isNew = stopped !== undefined && !this.stopped.has(id)
    if (isNew) this.stopped.set(id, stopped)
    return isNew
  }
}
