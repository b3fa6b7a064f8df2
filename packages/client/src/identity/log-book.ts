import {
  type Hash,
  isRefused,
  type Log,
  type LogRules,
  type LogTail,
  type NeedsUpgrade,
  Refused,
  replayLog,
} from "@crosstalk/protocol"
import { type LogFiles, REFETCH } from "../store/contact-files.ts"

export type Grants = Pick<LogTail, "theirGrant" | "myGrantVersion" | "barred">
export type Extend<State> = (trusted: readonly string[], added: readonly string[]) => Promise<Log<State>>

/** The verified logs of one kind. They only ever grow. */
export class LogBook<Change, State> {
  readonly files: LogFiles
  readonly forked = new Set<Hash>()
  /**
   * Logs with an entry from a later release. They are read up to that entry, and nothing is sent to their person or
   * room.
   */
  readonly stopped = new Map<Hash, NeedsUpgrade>()
  readonly #logs = new Map<Hash, Log<State>>()
  readonly #grants = new Map<Hash, Grants>()

  constructor(files: LogFiles, rules: LogRules<Change, State>) {
    this.files = files
    for (const id of files.ids()) {
      const stored = files.read(id)
      try {
        if (stored) this.#logs.set(id, replayLog(rules, stored.entries))
      } catch (error) {
        if (!isRefused(error, "upgrade_needed"))
          throw new Refused({ code: "damaged_file", path: files.pathOf(id), remedy: REFETCH })
      }
      this.#noteStop(id, this.#logs.get(id)?.stopped)
      this.#grants.set(id, { theirGrant: stored?.grant })
    }
  }

  get(id: Hash): Log<State> | undefined {
    return this.#logs.get(id)
  }

  all(): Log<State>[] {
    return [...this.#logs.values()]
  }

  grants(id: Hash): Grants {
    return this.#grants.get(id) ?? {}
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

  keep(log: Log<State>): void {
    if (log.entries.length < (this.#logs.get(log.id)?.entries.length ?? 0)) return
    this.#logs.set(log.id, log)
    this.files.write(log.id, { entries: log.entries, grant: this.grants(log.id).theirGrant ?? undefined })
  }

  /**
   * Takes in the relay's answer to a request that was made when we held `known`. A shorter log changes
   * nothing. A log that does not continue ours is marked as forked. Gives the logs that have just forked or stopped.
   */
  async merge(tails: LogTail[], known: Log<State>[], extend: Extend<State>): Promise<Log<State>[]> {
    const held = new Map(known.map((log) => [log.id, log]))
    const newlyUnusable = await Promise.all(
      tails.map(async ({ id, length, head, entries, grantHeld, ...grants }) => {
        const before = held.get(id)
        const unreadable = (error: unknown): undefined => {
          if (error instanceof Refused && error.refusal.code === "upgrade_needed")
            this.#noteStop(id, { needs: error.refusal.needs })
        }
        const log = entries.length > 0 ? await extend(before?.entries ?? [], entries).catch(unreadable) : before
        if (log?.id !== id || (!log.stopped && log.heads[length - 1] !== head))
          return before && !this.forked.has(id) && this.forked.add(id) ? [before] : []
        if (grantHeld) grants.theirGrant = this.grants(id).theirGrant
        const changed = log !== before || (grants.theirGrant ?? null) !== (this.grants(id).theirGrant ?? null)
        this.forked.delete(id)
        this.#grants.set(id, grants)
        if (changed) this.keep(log)
        return this.#noteStop(id, log.stopped) ? [log] : []
      }),
    )
    return newlyUnusable.flat()
  }

  /** Gives whether the log has only now stopped. */
  #noteStop(id: Hash, stopped: NeedsUpgrade | undefined): boolean {
    const isNew = stopped !== undefined && !this.stopped.has(id)
    if (isNew) this.stopped.set(id, stopped)
    return isNew
  }
}
