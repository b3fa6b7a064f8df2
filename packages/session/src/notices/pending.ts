import type { DeliveryId, RandomId } from "@crosstalk/protocol"
import type { Gist } from "../turn/turn.ts"
import type { Announced } from "./notice.ts"

const MAX_ANNOUNCEMENTS = 3

export interface Offered extends Announced, Gist {
  delivery: DeliveryId
}

export interface Pending extends Offered {
  /** Set while the relay is away, since a notice would lead to a read that fails. */
  suspended: boolean
  announcements: number
  announcedAt: number
  /** The human has been shown that it waits. */
  mentioned: boolean
}

/** What has been offered to this session and how often it was announced. Every way of waking claims from here. */
export class PendingNotices {
  readonly #entries = new Map<DeliveryId, Pending>()
  readonly #repeatMs: number

  constructor(repeatMs: number) {
    this.#repeatMs = repeatMs
  }

  offer(mail: Offered): void {
    const untold = { announcements: 0, announcedAt: 0, mentioned: false }
    this.#entries.set(mail.delivery, { ...untold, ...this.#entries.get(mail.delivery), ...mail, suspended: false })
  }

  remove(ids: DeliveryId[]): void {
    for (const id of ids) this.#entries.delete(id)
  }

  removeMessage(message: RandomId): void {
    this.remove([...this.#entries.keys()].filter((id) => id.startsWith(message)))
  }

  suspendAll(): void {
    for (const entry of this.#entries.values()) entry.suspended = true
  }

  all(): Pending[] {
    return [...this.#entries.values()].filter(({ suspended }) => !suspended)
  }

  /** What has not been announced, or should be again. A repeat waits until the session is idle. */
  untold(idle: boolean, now: number): Pending[] {
    return this.all().filter(
      (entry) =>
        entry.announcements === 0 || (idle && entry.announcements < MAX_ANNOUNCEMENTS && this.#stale(entry, now)),
    )
  }

  announce(mail: Offered[], now: number): void {
    for (const { delivery } of mail) {
      const entry = this.#entries.get(delivery)
      if (entry) Object.assign(entry, { announcements: entry.announcements + 1, announcedAt: now })
    }
  }

  /** The deliveries that are still unread some time after their last repeat notice. Each is returned once. */
  takeIgnored(now: number): DeliveryId[] {
    const ignored = this.all().filter((entry) => entry.announcements === MAX_ANNOUNCEMENTS && this.#stale(entry, now))
    this.announce(ignored, now)
    return ignored.map(({ delivery }) => delivery)
  }

  get awaitsRead(): boolean {
    return this.all().some(({ announcements }) => announcements > 0 && announcements <= MAX_ANNOUNCEMENTS)
  }

  #stale({ announcedAt }: Pending, now: number): boolean {
    return now - announcedAt >= this.#repeatMs
  }
}
