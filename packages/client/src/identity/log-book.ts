import { type Hash, type Log, type LogRules, type LogTail, Refused, replayLog } from "@crosstalk/protocol"
import { type LogFiles, REFETCH } from "../store/contact-files.ts"

export type Grants = Pick<LogTail, "theirGrant" | "myGrantVersion" | "barred">
export type Extend<State> = (trusted: readonly string[], added: readonly string[]) => Promise<Log<State>>

/** The verified logs of one kind. They only ever grow. */
export class LogBook<Change, State> {
  readonly files: LogFiles
  readonly forked = new Set<Hash>()
  readonly #logs = new Map<Hash, Log<State>>()
  readonly #grants = new Map<Hash, Grants>()

  constructor(files: LogFiles, rules: LogRules<Change, State>) {
    this.files = files
    for (const id of files.ids()) {
      const stored = files.read(id)
      try {
        if (stored) this.#logs.set(id, replayLog(rules, stored.entries))
      } catch {
        throw new Refused({ code: "damaged_file", path: files.pathOf(id), remedy: REFETCH })
      }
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

  keep(log: Log<State>): void {
    if (log.entries.length < (this.#logs.get(log.id)?.entries.length ?? 0)) return
    this.#logs.set(log.id, log)
    this.files.write(log.id, { entries: log.entries, grant: this.grants(log.id).theirGrant ?? undefined })
  }

  /**
   * Takes in the relay's answer to a request that was made when we held `known`. A shorter log changes
   * nothing. One that does not continue ours stops that one log, and those are given back.
   */
  async merge(tails: LogTail[], known: Log<State>[], extend: Extend<State>): Promise<Log<State>[]> {
    const held = new Map(known.map((log) => [log.id, log]))
    const newlyForked = await Promise.all(
      tails.map(async ({ id, length, head, entries, grantHeld, ...grants }) => {
        const before = held.get(id)
        const log = entries.length > 0 ? await extend(before?.entries ?? [], entries).catch(() => {}) : before
        if (log?.id !== id || log.heads[length - 1] !== head)
          return before && !this.forked.has(id) && this.forked.add(id) ? [before] : []
        if (grantHeld) grants.theirGrant = this.grants(id).theirGrant
        const changed = log !== before || (grants.theirGrant ?? null) !== (this.grants(id).theirGrant ?? null)
        this.forked.delete(id)
        this.#grants.set(id, grants)
        if (changed) this.keep(log)
        return []
      }),
    )
    return newlyForked.flat()
  }
}
