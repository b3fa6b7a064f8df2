import {
  type DeliveryId,
  KIB,
  MAX_PAGE_DELIVERIES,
  MIB,
  type RelayEvent,
  type SealedDelivery,
} from "@crosstalk/protocol"
import type { ByteBudget } from "../byte-budget.ts"
import type { ReportFailure } from "../failure.ts"
import type { Pacer } from "../pacer.ts"
import { firstPage, MAX_PAGE_BYTES } from "./page.ts"

/** One large post to a full room would otherwise be in memory once for each member. */
export const MAX_LARGE_OFFERS_BYTES = 32 * MIB
const LARGE_PAGE_BYTES = 64 * KIB

export interface Offer {
  id: DeliveryId
  bytes: number
}

export interface OfferChannel {
  /** Resolves once the event has been written out. */
  push(event: RelayEvent): Promise<unknown> | undefined
  /** All that waits to be written to this person's sockets. */
  unsent(): ByteBudget
  /** The large pages that wait to be written to anyone's. */
  largeOffers: ByteBudget
  /** For the pushes that had to wait for room, of which there can be hundreds at once. */
  paced: Pacer
  load(ids: DeliveryId[]): Promise<SealedDelivery[]>
  reportFailure: ReportFailure
}

/**
 * What one session has been offered. Only a window of mail is on the wire
 * unconfirmed, so a frozen receiver costs a bounded amount and slows nobody.
 */
export class Offers {
  readonly #channel: OfferChannel
  readonly #queued = new Map<DeliveryId, Offer>()
  readonly #unconfirmed = new Map<DeliveryId, Offer>()
  readonly #offered = new Set<DeliveryId>()
  #pushing = false
  #resuming = false

  constructor(channel: OfferChannel) {
    this.#channel = channel
  }

  /** Mail in `preloaded` has just been stored, and need not be loaded from the database. */
  add(due: Offer[], preloaded?: ReadonlyMap<DeliveryId, SealedDelivery>): Promise<void> {
    for (const { id, bytes } of due) if (!this.#offered.has(id)) this.#queued.set(id, { id, bytes })
    return this.#push(preloaded)
  }

  confirm(ids: DeliveryId[]): Promise<void> {
    for (const id of ids) this.#unconfirmed.delete(id)
    return this.#push()
  }

  /** Drops deliveries without telling the session, and returns those that had been offered. */
  forget(ids: DeliveryId[]): DeliveryId[] {
    for (const id of ids) this.#queued.delete(id)
    return ids.filter((id) => this.#offered.delete(id))
  }

  retract(ids: DeliveryId[]): void {
    const deliveries = this.forget(ids)
    if (deliveries.length > 0) this.#channel.push({ event: "retract", deliveries })
  }

  retractAllBut(held: ReadonlySet<DeliveryId>): void {
    this.retract([...this.#offered, ...this.#queued.keys()].filter((id) => !held.has(id)))
  }

  /** For a session that has ended, so that nothing is loaded for it when room comes. */
  clear(): void {
    this.#queued.clear()
  }

  /** Treats unconfirmed pushes as lost, so that the next sweep makes them again. */
  forgetUnconfirmed(): void {
    for (const id of this.#unconfirmed.keys()) this.#offered.delete(id)
    this.#unconfirmed.clear()
  }

  readonly #resume = async (): Promise<void> => {
    if (this.#resuming) return
    this.#resuming = true
    await this.#channel.paced(() => {
      this.#resuming = false
      return this.#push()
    })
  }

  async #push(preloaded?: ReadonlyMap<DeliveryId, SealedDelivery>): Promise<void> {
    if (this.#pushing || this.#resuming) return
    this.#pushing = true
    try {
      while (this.#queued.size > 0 && this.#windowIsOpen()) {
        const page = firstPage(this.#queued.values())
        const bytes = page.reduce((sum, offer) => sum + offer.bytes, 0)
        const unsent = this.#channel.unsent()
        const large = bytes > LARGE_PAGE_BYTES ? this.#channel.largeOffers : undefined
        const full = [unsent, large].find((budget) => budget?.full)
        // Not awaited: the dispatcher, which serves everyone, waits for this call.
        if (full) return full.onRoom(this.#resume)
        unsent.hold(bytes)
        large?.hold(bytes)
        let written: Promise<unknown> | undefined
        try {
          written = this.#channel.push(await this.#takePage(page, preloaded))
        } finally {
          unsent.release(bytes)
          if (large) Promise.resolve(written).then(() => large.release(bytes))
        }
      }
    } catch (error) {
      this.#channel.reportFailure(error)
    } finally {
      this.#pushing = false
    }
  }

  async #takePage(page: Offer[], preloaded?: ReadonlyMap<DeliveryId, SealedDelivery>): Promise<RelayEvent> {
    const fresh = page.flatMap(({ id }) => preloaded?.get(id) ?? [])
    const loaded = fresh.length === page.length ? fresh : await this.#channel.load(page.map(({ id }) => id))
    // Some may have been retracted while they loaded.
    const mail = loaded.filter(({ delivery }) => this.#queued.has(delivery))
    for (const { id } of page) this.#queued.delete(id)
    for (const { delivery, body } of mail) {
      this.#offered.add(delivery)
      this.#unconfirmed.set(delivery, { id: delivery, bytes: body.length })
    }
    return { event: "offer", mail, more: this.#queued.size > 0 }
  }

  #windowIsOpen(): boolean {
    let bytes = 0
    for (const offer of this.#unconfirmed.values()) bytes += offer.bytes
    return this.#unconfirmed.size < MAX_PAGE_DELIVERIES && bytes < MAX_PAGE_BYTES
  }
}
