import { type DeliveryId, MAX_PAGE_DELIVERIES, type RelayEvent, type SealedDelivery } from "@crosstalk/protocol"
import type { ReportFailure } from "../failure.ts"
import { firstPage, MAX_PAGE_BYTES } from "./page.ts"

export interface Offer {
  id: DeliveryId
  bytes: number
}

export interface OfferChannel {
  push(event: RelayEvent): void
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

  /** Treats unconfirmed pushes as lost, so that the next sweep makes them again. */
  forgetUnconfirmed(): void {
    for (const id of this.#unconfirmed.keys()) this.#offered.delete(id)
    this.#unconfirmed.clear()
  }

  async #push(preloaded?: ReadonlyMap<DeliveryId, SealedDelivery>): Promise<void> {
    if (this.#pushing) return
    this.#pushing = true
    try {
      while (this.#queued.size > 0 && this.#windowIsOpen()) await this.#pushPage(preloaded)
    } catch (error) {
      this.#channel.reportFailure(error)
    } finally {
      this.#pushing = false
    }
  }

  async #pushPage(preloaded?: ReadonlyMap<DeliveryId, SealedDelivery>): Promise<void> {
    const page = firstPage(this.#queued.values())
    const fresh = page.flatMap(({ id }) => preloaded?.get(id) ?? [])
    const loaded = fresh.length === page.length ? fresh : await this.#channel.load(page.map(({ id }) => id))
    // Some may have been retracted while they loaded.
    const mail = loaded.filter(({ delivery }) => this.#queued.has(delivery))
    for (const { id } of page) this.#queued.delete(id)
    for (const { delivery, body } of mail) {
      this.#offered.add(delivery)
      this.#unconfirmed.set(delivery, { id: delivery, bytes: body.length })
    }
    this.#channel.push({ event: "offer", mail, more: this.#queued.size > 0 })
  }

  #windowIsOpen(): boolean {
    let bytes = 0
    for (const offer of this.#unconfirmed.values()) bytes += offer.bytes
    return this.#unconfirmed.size < MAX_PAGE_DELIVERIES && bytes < MAX_PAGE_BYTES
  }
}
