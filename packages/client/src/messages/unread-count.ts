import { setImmediate as nextTurn } from "node:timers/promises"
import {
  type DeliveryId,
  MAX_PAGE_DELIVERIES,
  MAX_UNREAD_MESSAGES,
  type NeedsUpgrade,
  type Result,
  SECOND_MS,
} from "@crosstalk/protocol"
import { coalesce } from "../base/coalesce.ts"
import type { Connection } from "../connection/connection.ts"
import type { NewerMail } from "./newer-mail.ts"

/** Mail that is held, or is another session's, raises no event here. So a count is not kept for long. */
const FRESH_MS = SECOND_MS / 2

type Count = Result<"mail.count">

/** How many messages need a later release, and how many cannot be verified yet. */
export interface LeftUnread extends NeedsUpgrade {
  newer: number
  unverified: number
}

/** The relay's count of unread mail, less what this machine knows that a read would not show. */
export class UnreadCount {
  readonly #connection: Connection
  readonly #newer: NewerMail
  /** Unread mail that could not be verified when this process last looked at it. */
  readonly #unverified = new Set<DeliveryId>()
  /** Mail that has been read or refused, by the mark that is still on its way. */
  readonly #settling = new Map<Promise<unknown>, DeliveryId[]>()
  /** Grows with each sign that the count may have changed. */
  #changes = 0

  constructor(connection: Connection, newer: NewerMail) {
    this.#connection = connection
    this.#newer = newer
    // Until it is `up`, the relay does not know which session asks, and counts as for a terminal.
    for (const sign of ["event", "up", "down"] as const) connection.on(sign, () => this.#changes++)
  }

  readonly current = coalesce(async (): Promise<Count> => {
    // Naming a few to the relay is quicker than waiting for its answer about them.
    if (this.#beingSettled().length > MAX_PAGE_DELIVERIES) await this.settled()
    const { deliveries } = this.#newer.list()
    const count = await this.#apartFrom([...this.#beingSettled(), ...deliveries, ...this.#unverified])
    if (deliveries.length > 0 && count.apart === 0) this.#newer.forget(deliveries)
    return count
  })

  /**
   * For a count that is wanted at the end of some work, and is not to cost a round trip of its own. It asks now, and
   * the function that it gives asks again only after a sign of change, or if the work was slow.
   */
  inAdvance(): () => Promise<Count> {
    const [changes, askedAt] = [this.#changes, performance.now()]
    // It goes behind the work's own first request. If it fails, the work may yet make the connection that it lacked.
    const early = nextTurn()
      .then(this.current)
      .catch(() => undefined)
    return async () => {
      const holds = changes === this.#changes && performance.now() - askedAt < FRESH_MS
      return (holds && (await early)) || this.current()
    }
  }

  /** The unread mail that a read cannot show. */
  async left(): Promise<LeftUnread> {
    const { deliveries, needs } = this.#newer.list()
    const countOf = async (ids: DeliveryId[]): Promise<number> =>
      // With the relay away there is no count to report, and the read itself says why.
      (ids.length > 0 && (await this.#apartFrom(ids).catch(() => undefined))?.apart) || 0
    return { needs, newer: await countOf(deliveries), unverified: await countOf([...this.#unverified]) }
  }

  isUnverified(id: DeliveryId): boolean {
    return this.#unverified.has(id)
  }

  setUnverified(id: DeliveryId, unverified: boolean): void {
    if (unverified === this.#unverified.has(id)) return
    if (!unverified) this.#unverified.delete(id)
    else if (this.#unverified.size < MAX_UNREAD_MESSAGES) this.#unverified.add(id)
    this.#changes++
  }

  /** Gives those that were not known to need a later release. */
  addNewer<Mail extends NeedsUpgrade & { delivery: DeliveryId }>(mail: Mail[]): Mail[] {
    this.#changes += mail.length
    return this.#newer.add(mail)
  }

  /** `marking` never rejects. */
  settle(ids: DeliveryId[], marking: Promise<unknown>): void {
    this.#changes += ids.length
    this.#settling.set(marking, ids)
    marking.then(() => this.#settling.delete(marking))
  }

  async settled(): Promise<void> {
    await Promise.all(this.#settling.keys())
  }

  #beingSettled(): DeliveryId[] {
    return [...this.#settling.values()].flat()
  }

  #apartFrom(ids: DeliveryId[]): Promise<Count> {
    return this.#connection.request("mail.count", ids.length > 0 ? { apart: ids.slice(0, MAX_UNREAD_MESSAGES) } : {})
  }
}
