import { existsSync } from "node:fs"
import { failure, isRefused, type Message, type RandomId, Refused, type Result, SECOND_MS } from "@crosstalk/protocol"
import type { Connection } from "../connection/connection.ts"
import type { Requester } from "../connection/socket.ts"
import { tolerating } from "../connection/transient.ts"
import type { Contacts } from "../identity/contacts.ts"
import { readDevice } from "../store/device.ts"
import { HistoryTables } from "../store/history.ts"
import { HistoryFailure, HistoryFile } from "../store/history-file.ts"
import { homePath } from "../store/home.ts"
import { deadlineOf, type Found, HistoryLook, type Query, receivedFrom } from "./history-look.ts"
import { HistorySync } from "./history-sync.ts"
import type { Inbox } from "./inbox.ts"
import type { ReceivedMessage } from "./received.ts"
import { searchableText, threadKey } from "./search-text.ts"

/** A relay that is silent for this long counts as away, if the copy can answer without it. */
const RELAY_TIMEOUT_MS = 2 * SECOND_MS

interface Reached {
  epoch: RandomId
  tally: Result<"mail.tally">
}

/**
 * Mail sent and received, from the copy on this machine. The copy is a cache: where it cannot be used, the relay's
 * history is read through instead. Nothing is loaded, opened or copied except during a call.
 */
export class LocalHistory {
  readonly #home: string
  readonly #connection: Connection
  readonly #contacts: Contacts
  readonly #inbox: Pick<Inbox, "history" | "get" | "reader">

  constructor(
    home: string,
    connection: Connection,
    contacts: Contacts,
    inbox: Pick<Inbox, "history" | "get" | "reader">,
  ) {
    this.#home = home
    this.#connection = connection
    this.#contacts = contacts
    this.#inbox = inbox
  }

  async find(query: Query): Promise<Found> {
    const deadline = deadlineOf(query)
    const look = (tables: HistoryTables) => new HistoryLook(tables, this.#contacts, this.#inbox.reader, query)
    const offline = () => this.#withCopy(undefined, (tables) => look(tables).offline())
    try {
      const reaching = this.#reach()
      const early = (await isSlow(reaching)) && (await offline())
      if (early) return early
      const { epoch, tally } = await reaching
      const found = await this.#withCopy(epoch, (tables) => look(tables).online(this.#relayAt(epoch), tally, deadline))
      return found ?? (await this.#scan(query, deadline))
    } catch (error) {
      const found = isRefused(error, "unreachable", "relay_unavailable") && (await offline())
      if (found) return found
      throw error
    }
  }

  /** What was signed never changes, so the relay is asked only for a message that has not been copied. */
  async message(id: RandomId): Promise<Message | undefined> {
    const stored = await this.#withCopy(undefined, (tables) => tables.file.read(() => tables.get(id)?.signed))
    if (stored) return stored.payload
    const asking = this.#inbox.get(id).catch(tolerating("unknown_message", "unreachable", "relay_unavailable"))
    return (await asking)?.message
  }

  /** One message as the copy has it, if there is a copy. */
  async copied(id: RandomId): Promise<ReceivedMessage | undefined> {
    if (!existsSync(homePath(this.#home, "history"))) return undefined
    const stored = await this.#withCopy(undefined, (tables) => tables.file.read(() => tables.get(id)))
    return stored && receivedFrom(this.#contacts, stored, this.#inbox.reader)
  }

  /** Works on the copy as it is, without the relay. */
  async use<Value>(work: (tables: HistoryTables) => Promise<Value>, epoch?: RandomId): Promise<Value> {
    const done = await this.#withCopy(epoch, async (tables) => ({ value: await work(tables) }))
    if (done) return done.value
    throw failure(
      "file_failed",
      `The copy of your mail in ${homePath(this.#home, "history")} is locked, or cannot be written.`,
    )
  }

  /** Works on the copy and the relay together. */
  async sync<Value>(
    work: (tables: HistoryTables, sync: HistorySync, relay: Requester) => Promise<Value>,
  ): Promise<Value> {
    const epoch = await this.#epoch()
    const relay = this.#relayAt(epoch)
    return this.use((tables) => work(tables, new HistorySync(tables, relay, this.#contacts), relay), epoch)
  }

  /** Takes these messages out of the copy, if there is one. */
  async forget(ids: RandomId[]): Promise<void> {
    if (!existsSync(homePath(this.#home, "history"))) return
    await this.#withCopy(undefined, (tables) => tables.file.write(() => ids.map((id) => tables.forget(id))))
  }

  async #reach(): Promise<Reached> {
    const epoch = await this.#epoch()
    return { epoch, tally: await this.#connection.request("mail.tally", { after: 0, before: 0, since: 0 }) }
  }

  /** An epoch can begin during a connection, and each sync gives the current one. */
  async #epoch(): Promise<RandomId> {
    const hello = await this.#connection.connect()
    return this.#contacts.pulled?.epoch ?? hello.epoch
  }

  /** A session reconnects by itself, and a page from a restored relay must not go into the copy of the one before. */
  #relayAt(epoch: RandomId): Requester {
    return {
      request: async (type, params) => {
        if ((await this.#epoch()) !== epoch)
          throw new Refused({ code: "unreachable", relay: readDevice(this.#home).membership.relay, cause: "restored" })
        return this.#connection.request(type, params)
      },
    }
  }

  /** Undefined if the copy cannot be used. With no `epoch`, it is that of the last connection. */
  async #withCopy<Value>(
    epoch: RandomId | undefined,
    work: (tables: HistoryTables) => Promise<Value>,
    attemptsLeft = 2,
  ): Promise<Value | undefined> {
    const owner = `${this.#contacts.me.id.slice(0, 16)}-${epoch ?? readDevice(this.#home).membership.epoch}`
    let file: HistoryFile | undefined
    try {
      file = await HistoryFile.open(this.#home, owner)
      if (epoch) await file.removeOthers(owner)
      return await work(await HistoryTables.in(file))
    } catch (error) {
      if (!(error instanceof HistoryFailure)) throw error
      if (!error.retry || attemptsLeft === 1) return undefined
    } finally {
      file?.close()
    }
    return this.#withCopy(epoch, work, attemptsLeft - 1)
  }

  async #scan(query: Query, deadline: number): Promise<Found> {
    const found: Found = { messages: [], lookedAt: 0, backTo: undefined, next: undefined }
    for await (const received of this.#inbox.history(false, query.before)) {
      const next = received.position + 1
      if (found.messages.length === query.limit) return { ...found, next }
      if (found.lookedAt > 0 && performance.now() > deadline) return { ...found, next, timedOut: true }
      query.onProgress?.(found.lookedAt)
      found.lookedAt += 1
      found.backTo = received.storedAt
      if (matches(query, received)) found.messages.push(received)
      if (received.message.id === query.thread) break
    }
    return found
  }
}

function matches({ words, thread }: Query, received: ReceivedMessage): boolean {
  const { message } = received
  if (thread !== undefined) return message.id === thread || threadKey(message) === thread
  const text = words ? searchableText(received) : ""
  return (words ?? []).every((word) => text.includes(word))
}

function isSlow(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, RELAY_TIMEOUT_MS, true)
    const finished = (): void => {
      clearTimeout(timer)
      resolve(false)
    }
    work.then(finished, finished)
  })
}
