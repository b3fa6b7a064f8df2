import {
  chunks,
  type DeliveryId,
  groupBy,
  MAX_PAGE_DELIVERIES,
  type MessageFrame,
  MIB,
  type Params,
  type RandomId,
  type ReadManner,
  Refused,
  SECOND_MS,
  type SealedDelivery,
  type Signed,
  splitDeliveryId,
} from "@crosstalk/protocol"
import { LRUCache } from "lru-cache"
import { parseMessageId } from "../base/ids.ts"
import type { Connection } from "../connection/connection.ts"
import type { Contacts } from "../identity/contacts.ts"
import type { ReadIds } from "../store/read-ids.ts"
import type { NewerMail } from "./newer-mail.ts"
import { isReceived, type Opened, type ReceivedMessage, stoppedLogOf, unseal, verifyReceived } from "./received.ts"
import { UnreadCount } from "./unread-count.ts"

/** A reader may want only the first few of a page, so it is opened a little at a time. */
const OPENED_AT_ONCE = 32
/** After a sync that did not help, so that a heap of unverified mail does not cost one for each few messages. */
const SYNC_PAUSE_MS = 2 * SECOND_MS
const RECENT_KEPT = 100
const UNREAD_KEPT_BYTES = 4 * MIB

interface Decrypted {
  body: string
  signed: Signed<MessageFrame>
}

/** Incoming mail. Looking at it changes nothing; only `consume` does. */
export class Inbox {
  readonly count: UnreadCount
  #reader: RandomId | undefined
  #onSettled: (ids: DeliveryId[]) => void = () => {}
  readonly #connection: Connection
  readonly #contacts: Contacts
  readonly #readIds: ReadIds
  /** The last few that were opened, so that a reply finds its way even while the relay is away. */
  readonly #recent = new LRUCache<RandomId, ReceivedMessage>({ max: RECENT_KEPT })
  /** A cache: unread mail is opened for its notice and again for each read, and decryption is most of the cost. */
  readonly #unsealed = new LRUCache<DeliveryId, Decrypted>({
    maxSize: UNREAD_KEPT_BYTES,
    sizeCalculation: ({ body }) => body.length,
  })
  #nextSyncAt = 0
  #noticing: Promise<unknown> = Promise.resolve()

  constructor(connection: Connection, contacts: Contacts, readIds: ReadIds, newer: NewerMail) {
    this.count = new UnreadCount(connection, newer)
    this.#connection = connection
    this.#contacts = contacts
    this.#readIds = readIds
  }

  /**
   * Reads as this session from now on. The relay sends no retraction for mail that this connection settles, so
   * `onSettled` is called instead.
   */
  attach(session: RandomId, onSettled: (ids: DeliveryId[]) => void): void {
    this.#reader = session
    this.#onSettled = onSettled
  }

  get reader(): RandomId | undefined {
    return this.#reader
  }

  /** Oldest first. `all` includes mail that waits for, or is held by, another session. */
  async *unread(all: boolean, only?: Params<"mail.fetch">["only"]): AsyncGenerator<ReceivedMessage> {
    await this.#connection.connect()
    const shown = new Set<DeliveryId>()
    for (let after = 0, more = true; more; ) {
      const page = await this.#connection.request("mail.fetch", { all, after, only })
      for (const chunk of chunks(page.mail, OPENED_AT_ONCE)) {
        for (const received of await this.admit(chunk))
          if (!shown.has(received.delivery) && shown.add(received.delivery)) yield received
      }
      const last = page.mail.at(-1)?.position ?? 0
      more = page.more && last > after
      after = last
    }
  }

  /** Mail sent and received, newest first. With `open`, only the items that still wait on someone. */
  async *history(open: boolean, from?: number, after?: number): AsyncGenerator<ReceivedMessage> {
    await this.#connection.connect()
    for (let before = from, more = true; more; ) {
      const page = await this.#connection.request("mail.history", { open, before, after })
      for (const chunk of chunks(page.mail, OPENED_AT_ONCE)) {
        for (const received of await Promise.all(chunk.map((mail) => this.opened(mail)))) if (received) yield received
      }
      const last = page.mail.at(-1)?.position ?? 0
      more = page.more && last < (before ?? Number.POSITIVE_INFINITY)
      before = last
    }
  }

  /** Undefined unless it is genuine. */
  async opened(mail: SealedDelivery): Promise<ReceivedMessage | undefined> {
    const received = await this.#open(mail)
    return isReceived(received) ? received : undefined
  }

  /** One message, read or not, received or sent. */
  async get(typedId: string): Promise<ReceivedMessage> {
    const id = parseMessageId(typedId)
    await this.#connection.connect()
    const received = await this.#open(await this.#connection.request("mail.get", { id }))
    if (typeof received !== "string" && !isReceived(received))
      throw new Refused({ code: "upgrade_needed", what: "That message", ...received })
    if (!isReceived(received) || received.message.id !== id) throw new Refused({ code: "unknown_message" })
    return received
  }

  /** Keeps what is genuine and new to this device. Mail that is unverified or from a later release stays unread, and the rest is settled. */
  async admit(mail: SealedDelivery[]): Promise<ReceivedMessage[]> {
    const opened = await Promise.all(
      mail.map(async (item) => ({
        item,
        result: this.#hasSeen(item) ? ("seen" as const) : await this.#openIncoming(item),
      })),
    )
    for (const { item, result } of opened) this.count.setUnverified(item.delivery, result === "unverified")
    for (const [result, group] of groupBy(opened, ({ result }) => result)) {
      if (typeof result !== "string" || result === "unverified") continue
      const ids = group.map(({ item }) => item.delivery)
      this.#mark(ids, result === "seen" ? { status: "read" } : { status: "refused", reason: result })
    }
    const newer = opened.flatMap(({ item, result }) =>
      typeof result === "string" || isReceived(result) ? [] : [{ ...item, ...result }],
    )
    for (const [sender, [first]] of groupBy(this.count.addNewer(newer), ({ sender }) => sender)) {
      const what = `Mail from ${this.#contacts.handleOf(sender)} stays unread: it`
      this.#contacts.emit("news", { cause: new Refused({ code: "upgrade_needed", what, needs: first?.needs }) })
    }
    return opened.map(({ result }) => result).filter(isReceived)
  }

  recent(id: RandomId): ReceivedMessage | undefined {
    return this.#recent.get(id)
  }

  hasReadMessage(id: RandomId): boolean {
    return this.#readIds.hasMessage(id)
  }

  /** A post that is sent again after a restore gets new delivery ids if someone has left the room. */
  #hasSeen({ delivery, room }: SealedDelivery): boolean {
    return room ? this.#readIds.hasMessage(splitDeliveryId(delivery).message) : this.hasRead(delivery)
  }

  hasRead(id: DeliveryId): boolean {
    return this.#readIds.has(id)
  }

  /** Call it only once the messages have been written out. A crash before that shows them again, and loses nothing. */
  consume(ids: DeliveryId[], manner?: ReadManner): Promise<unknown> {
    this.#readIds.add(ids)
    return this.#mark(ids, { status: "read", ...manner })
  }

  noticed(ids: DeliveryId[]): Promise<unknown> {
    const marking = this.#mark(ids, { status: "noticed" })
    this.#noticing = this.#noticing.then(() => marking)
    return marking
  }

  async noticesMarked(): Promise<void> {
    await this.#noticing
  }

  /** Resolves when every mark made so far has been answered or has failed. */
  settled(): Promise<void> {
    return this.count.settled()
  }

  async #openIncoming(mail: SealedDelivery): Promise<Opened> {
    const received = await this.#open(mail, "keep")
    if (!isReceived(received)) return received
    const addressee = received.message.to[splitDeliveryId(mail.delivery).slot]?.person
    if (addressee !== this.#contacts.me.id) return "readdressed"
    this.#recent.set(received.message.id, received)
    return received
  }

  /** A rejection is final, so the logs are synced before a message is rejected. */
  async #open(mail: SealedDelivery, keep?: "keep"): Promise<Opened> {
    const { delivery, body } = mail
    const open = async (): Promise<Opened> => {
      const kept = this.#unsealed.get(delivery)
      const signed = kept?.body === body ? kept.signed : await unseal(this.#contacts, body)
      if (typeof signed === "string" || !("payload" in signed)) return signed
      if (keep) this.#unsealed.set(delivery, { body, signed })
      return verifyReceived(this.#contacts, mail, signed, this.#reader)
    }
    const received = await open()
    if (isReceived(received) ? received.standing !== "former_peer" : typeof received !== "string") return received
    if (received !== "unverified" || performance.now() > this.#nextSyncAt) await this.#contacts.sync()
    const again = await open()
    if (again === "unverified" && performance.now() > this.#nextSyncAt)
      this.#nextSyncAt = performance.now() + SYNC_PAUSE_MS
    return (typeof again === "string" && stoppedLogOf(this.#contacts, mail)) || again
  }

  /** A mark that is lost is made again when the relay next shows us that mail. */
  #mark(ids: DeliveryId[], mark: Omit<Params<"mail.mark">, "deliveries">): Promise<unknown> {
    const marks = chunks(ids, MAX_PAGE_DELIVERIES).map((deliveries) =>
      this.#connection.request("mail.mark", { deliveries, ...mark }),
    )
    const marking = Promise.allSettled(marks)
    if (mark.status === "noticed") return marking
    this.count.settle(ids, marking)
    for (const id of ids) this.#unsealed.delete(id)
    this.#onSettled(ids)
    return marking
  }
}
