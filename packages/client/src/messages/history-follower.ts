import { EventEmitter } from "node:events"
import { MAX_PAGE_DELIVERIES, MINUTE_MS, Refused } from "@crosstalk/protocol"
import { coalesce } from "../base/coalesce.ts"
import type { Requester } from "../connection/socket.ts"
import { logFailure } from "../store/client-log.ts"
import type { HistoryTables } from "../store/history.ts"
import type { Range } from "../store/history-gaps.ts"
import type { PendingState } from "../store/history-outlines.ts"
import type { MessageParts } from "./parts.ts"
import type { LeftUnread } from "./unread-count.ts"

const PENDING_STATES: PendingState[] = ["unread", "open", "accepted"]
/** A comparison makes the relay count mail, so it is not done at every renewal. */
const COMPARE_EVERY_MS = MINUTE_MS

type Parts = Pick<MessageParts, "home" | "membership" | "connection" | "history" | "inbox"> & {
  events: { on(event: "synced", listener: () => void): unknown }
}

/**
 * Keeps the copy current for as long as the connection is kept up. `catchUp` is what new mail waits for, so it takes only
 * the newest page and what is pending. The rest, which can take minutes, runs beside it in `complete`.
 */
export class HistoryFollower extends EventEmitter<{ mail: []; presence: [] }> {
  /** Why the copy may be behind. */
  problem: Error | undefined
  /** Set while older mail is still being copied: how many messages there are so far. */
  copied: number | undefined
  left: LeftUnread = { newer: 0, unverified: 0 }
  readonly #parts: Parts
  #watched = false
  #caughtUp = false
  #compareAt = 0
  /** The unread mail that could not be opened, as it was last sorted into `left`. */
  #unopened = ""

  constructor(parts: Parts) {
    super()
    this.#parts = parts
    const notConnected = () =>
      new Refused({ code: "unreachable", relay: parts.membership.relay, cause: "not connected" })
    // A sync can bring a new peer or room, or the news that a message was unsent.
    parts.events.on("synced", () => this.catchUp().then(() => this.emit("presence")))
    parts.connection
      .on("up", () => this.#renew().then(this.#markAgain))
      .on("tick", () => this.#renew())
      .on("down", () => this.problem || this.#fail(notConnected()))
      .on("dialFailed", (error) => this.#fail(error))
      .on("event", ({ event }) => {
        if (event === "mail_changed") this.catchUp()
        if (event === "presence_changed") this.emit("presence")
      })
  }

  /** Whether mail that the relay already had is still coming in. */
  get filling(): boolean {
    return !this.problem && (!this.#caughtUp || this.copied !== undefined)
  }

  /** While a person is watching, the relay pushes each change, and an ask waits for their answer. */
  setWatched(watched: boolean): void {
    this.#watched = watched
    this.#renew()
  }

  /** Never throws: a failure becomes `problem`. */
  readonly catchUp = coalesce(async (): Promise<void> => {
    try {
      const { hasGaps, hasLate } = await this.#parts.history.sync(async (tables, sync, relay) => {
        const { file, outlines } = tables
        const gaps = (): Promise<Range[]> => file.read(() => tables.progress().gaps)
        const copyNewest = async (): Promise<void> => {
          for (let done = false; !done; ) done = await sync.copyPage((await gaps())[0] as Range)
        }
        const [{ added, changed }] = await Promise.all([updatePending(tables, relay), copyNewest()])
        const moved = await file.read(() => tables.at(outlines.unconfirmedItems().filter((each) => changed.has(each))))
        await sync.withCurrentStates(moved)
        // Mail that committed out of order is pending at a position that the copy has gone past.
        const { after } = (await gaps())[0] as Range
        const hasLate = await file.read(() => outlines.lacksAny(added.filter((position) => position <= after)))
        return { hasGaps: (await gaps()).length > 1, hasLate }
      })
      await this.#sortUnopened()
      this.problem = undefined
      this.#caughtUp = true
      this.copied = hasGaps ? (this.copied ?? 0) : undefined
      this.emit("mail")
      if (hasGaps || hasLate) this.#complete()
    } catch (error) {
      this.#fail(error)
    }
  })

  /** An event can be lost, so each renewal also finds everything out anew. */
  async #renew(): Promise<void> {
    const { connection } = this.#parts
    try {
      await connection.connect()
      await connection.request("follow", { on: this.#watched })
    } catch (error) {
      return this.#fail(error)
    }
    this.emit("presence")
    await this.catchUp()
    if (performance.now() >= this.#compareAt) this.#complete()
  }

  /** Fills the gaps, compares the copy with the relay, and refreshes the items that are now for others to move. */
  readonly #complete = coalesce(async (): Promise<void> => {
    const { history } = this.#parts
    this.#compareAt = performance.now() + COMPARE_EVERY_MS
    const onProgress = (count: number): void => {
      this.copied = count
      this.emit("mail")
    }
    try {
      const { offline } = await history.find({ limit: 1, whole: true, onProgress })
      await history.sync(async (tables, sync) =>
        sync.withCurrentStates(await tables.file.read(() => tables.at(tables.outlines.unconfirmedItems()))),
      )
      await this.#sortUnopened()
      if (!offline) this.copied = undefined
      this.emit("mail")
    } catch (error) {
      this.#fail(error)
    }
  })

  /** Treats the unread mail that cannot be opened as a read would: forgeries are refused, and the rest is counted. */
  async #sortUnopened(): Promise<void> {
    const { history, inbox } = this.#parts
    const positions = await history.use(({ file, outlines }) => file.read(() => outlines.unopenedUnread()))
    if (positions.join() === this.#unopened) return
    const stored = await history.use((tables) => tables.file.read(() => tables.at(positions)))
    await inbox.admit(stored.map(({ mail }) => mail))
    this.left = await inbox.count.left()
    this.#unopened = positions.join()
  }

  /** A reply that was queued marked its message as read on this machine alone. */
  readonly #markAgain = async (): Promise<void> => {
    const { history, inbox } = this.#parts
    const newest = (tables: HistoryTables) => tables.at(tables.outlines.pending("unread").slice(-MAX_PAGE_DELIVERIES))
    const unread = await history.use((tables) => tables.file.read(() => newest(tables))).catch(() => [])
    const seen = unread.map(({ mail }) => mail.delivery).filter((delivery) => inbox.hasRead(delivery))
    if (seen.length > 0) await inbox.consume(seen)
  }

  #fail(error: unknown): void {
    if (!(error instanceof Refused)) logFailure(this.#parts.home, "follow the mail", error)
    this.problem = error as Error
    this.emit("mail")
  }
}

/** Gives the positions that are newly pending, and those whose state has changed either way. */
async function updatePending(
  { file, outlines }: HistoryTables,
  relay: Requester,
): Promise<{ added: number[]; changed: Set<number> }> {
  const changes = await Promise.all(
    PENDING_STATES.map(async (state) => {
      const current = new Set(await pendingAt(relay, state))
      const held = new Set(await file.read(() => outlines.pending(state)))
      const added = [...current].filter((position) => !held.has(position))
      return { state, added, removed: [...held].filter((position) => !current.has(position)) }
    }),
  )
  const some = changes.filter(({ added, removed }) => added.length + removed.length > 0)
  if (some.length > 0)
    await file.write(() => some.map(({ state, added, removed }) => outlines.changePending(state, added, removed)))
  const added = some.flatMap((change) => change.added)
  return { added, changed: new Set([...added, ...some.flatMap(({ removed }) => removed)]) }
}

async function pendingAt(relay: Requester, state: PendingState, after = 0): Promise<number[]> {
  const { positions, more } = await relay.request("pending", { state, after })
  const last = positions.at(-1) ?? 0
  return more && last > after ? positions.concat(await pendingAt(relay, state, last)) : positions
}
