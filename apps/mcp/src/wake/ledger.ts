import type { DeliveryId, Hash, PersonId, RandomId } from "@crosstalk/protocol"
import type { Announced } from "./notice.ts"

const MAX_ANNOUNCEMENTS = 3

interface Offered extends Announced {
  id: DeliveryId
  sender: PersonId
  movedBy: PersonId[]
  room: Hash | undefined
}

export interface Entry extends Offered {
  /** False while the relay is away: a notice would lead to a read that fails. */
  standing: boolean
  announcements: number
  announcedAt: number
}

/** What has been offered to this session and how often it was announced. Every way of waking claims from here. */
export class Ledger {
  readonly #entries = new Map<DeliveryId, Entry>()
  readonly #repeatMs: number

  constructor(repeatMs: number) {
    this.#repeatMs = repeatMs
  }

  offer(mail: Offered): void {
    this.#entries.set(mail.id, {
      announcements: 0,
      announcedAt: 0,
      ...this.#entries.get(mail.id),
      ...mail,
      standing: true,
    })
  }

  remove(ids: DeliveryId[]): void {
    for (const id of ids) this.#entries.delete(id)
  }

  removeMessage(message: RandomId): void {
    this.remove([...this.#entries.keys()].filter((id) => id.startsWith(message)))
  }

  suspendAll(): void {
    for (const entry of this.#entries.values()) entry.standing = false
  }

  /** What has not been announced, or should be again. A repeat waits until the session is idle. */
  untold(idle: boolean, now: number): Entry[] {
    return this.#standing().filter(
      (entry) =>
        entry.announcements === 0 || (idle && entry.announcements < MAX_ANNOUNCEMENTS && this.#stale(entry, now)),
    )
  }

  announce(entries: Entry[], now: number): void {
    for (const { id } of entries) {
      const entry = this.#entries.get(id)
      if (entry) Object.assign(entry, { announcements: entry.announcements + 1, announcedAt: now })
    }
  }

  /** Those announced as often as they will be, with time allowed for a read. Each is given once. */
  takeIgnored(now: number): DeliveryId[] {
    const ignored = this.#standing().filter(
      (entry) => entry.announcements === MAX_ANNOUNCEMENTS && this.#stale(entry, now),
    )
    this.announce(ignored, now)
    return ignored.map(({ id }) => id)
  }

  get awaitsRead(): boolean {
    return this.#standing().some(({ announcements }) => announcements > 0 && announcements <= MAX_ANNOUNCEMENTS)
  }

  #standing(): Entry[] {
    return [...this.#entries.values()].filter(({ standing }) => standing)
  }

  #stale({ announcedAt }: Entry, now: number): boolean {
    return now - announcedAt >= this.#repeatMs
  }
}
