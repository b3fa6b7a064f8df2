import { EventEmitter } from "node:events"
import { basename } from "node:path"
import {
  type BlindName,
  chunks,
  DEAD_AFTER_HEARTBEATS,
  type DeliveryId,
  HEARTBEAT_MS,
  type Intake,
  isRefused,
  MAX_PAGE_DELIVERIES,
  type RandomId,
  Refused,
  type RelayEvent,
  randomId,
  type SealedDelivery,
  type SessionName,
  type SessionState,
  sessionNameFrom,
  splitDeliveryId,
} from "@crosstalk/protocol"
import { coalesce } from "../base/coalesce.ts"
import { blind } from "../identity/blind.ts"
import type { MessageParts } from "../messages/parts.ts"
import type { ReceivedMessage } from "../messages/received.ts"
import { ownSessions } from "../presence/peers.ts"
import { visiblePlace } from "../presence/place.ts"
import { logged } from "../store/client-log.ts"
import type { Registration } from "../store/registrations.ts"

/** A predecessor that died with its socket open holds the name for this long at most. */
const RECLAIM_FOR_MS = HEARTBEAT_MS * (DEAD_AFTER_HEARTBEATS + 1)

export interface Status {
  state: SessionState
  /** The name of its host, which goes on its card and not to the relay. */
  host?: string
  wakeable: boolean
  headless: boolean
  overBudget: string[]
  intake: Intake
  /** When a human last prompted it. */
  promptedAt?: number
}

interface SessionEvents {
  /** Verified mail that the relay has routed here and does not hold. `more`: further offers follow. */
  offered: [messages: ReceivedMessage[], more: boolean]
  retracted: [DeliveryId[]]
  /** All offers are void. The relay repeats those that are still valid on the next connection. */
  reset: []
}

/** One agent session as the relay knows it: its lease, its name, and the mail offered to it. */
export class RelaySession extends EventEmitter<SessionEvents> {
  readonly id: RandomId = randomId()
  name: SessionName
  /** Its repository is kept from peers, as of its last report. */
  hidden = false
  readonly #parts: MessageParts
  readonly #started = performance.now()
  /** What `name` was made from. */
  #wanted: SessionName
  readonly #status: () => Status
  #reported: string | undefined
  /** Offers that wait for the logs to grow. */
  readonly #unverified = new Set<DeliveryId>()
  /** Offers take time to verify, and a retraction must not overtake the offer that it retracts. */
  #events: Promise<void> = Promise.resolve()

  constructor(parts: MessageParts, status: () => Status) {
    super()
    this.#parts = parts
    this.#wanted = this.#wantedName(false)
    this.name = this.#wanted
    this.#status = status
    const { connection, contacts, inbox } = parts
    inbox.attach(this.id, (ids) => this.#inOrder(async () => void this.emit("retracted", ids)))
    connection.on("event", (event) => this.#inOrder(() => this.#handle(event)))
    contacts.on("grown", () => this.#unverified.size > 0 && this.#inOrder(() => this.#retryUnverified()))
    // Repeats a report that failed, and notices a change of branch while the session is idle.
    connection.on("tick", () => this.publish())
    connection.on("down", () => {
      this.#reported = undefined
      this.#unverified.clear()
      this.#inOrder(async () => void this.emit("reset"))
    })
  }

  /** Tells the relay of any change, and resolves once the mail that this releases has been offered. Never throws. */
  async publish(): Promise<void> {
    if (this.#parts.connection.connected) await this.report().catch(logged(this.#parts.home, "report the session"))
    await this.#events
  }

  /** A name that another live session holds is refused, and then nothing changes. */
  async register(registration: Registration): Promise<void> {
    const { profile, connection } = this.#parts
    const before = { name: profile.name, role: profile.role, project: profile.project }
    const after = profile.registered(registration)
    await connection.connect()
    const holder = (await ownSessions(this.#parts)).find(
      ({ name, live }) => live && name === after.name && name !== this.name,
    )
    if (holder && registration.name !== undefined) throw new Refused({ code: "session_name_taken" })
    Object.assign(profile, after)
    await this.report().catch((error: unknown) => {
      Object.assign(profile, before)
      throw error
    })
  }

  /** Gives the deliveries back to the relay, so that it can offer them to another session. */
  async pass(ids: DeliveryId[]): Promise<void> {
    for (const deliveries of chunks(ids, MAX_PAGE_DELIVERIES))
      await this.#parts.connection.request("mail.pass", { deliveries })
  }

  /** Tells the relay of any change. */
  readonly report = coalesce(async (): Promise<void> => {
    const { presenceKeys, connection } = this.#parts
    const { hidden, ...place } = await visiblePlace(this.#parts)
    this.hidden = hidden
    const { role, project, name: chosen } = this.#parts.profile
    const wanted = this.#wantedName(hidden)
    const reclaiming =
      chosen !== undefined && this.name !== wanted && performance.now() - this.#started < RECLAIM_FOR_MS
    const { promptedAt, host, ...status } = this.#status()
    const current = JSON.stringify([status, promptedAt, place, hidden, wanted, role, project, presenceKeys.generation])
    if (current === this.#reported && !reclaiming) return
    this.#reported = undefined
    // Notices are marked first. Otherwise, once this session reports busy, the
    // relay could move their mail to an idle one.
    await this.#parts.inbox.noticesMarked()
    const { salt } = await presenceKeys.own()
    const promptedMsAgo = promptedAt && Math.max(0, Date.now() - promptedAt)
    for (const name of this.#namesToTry(wanted, reclaiming)) {
      const { session, ...hints } = blind(salt, { session: name, ...place })
      const card = await presenceKeys.sealCard({ session: this.id, name, role, project, host, ...place })
      try {
        await connection.request("session.report", {
          id: this.id,
          name: session as BlindName,
          ...hints,
          ...status,
          hidden,
          promptedMsAgo,
          card,
        })
        this.name = name
        this.#wanted = wanted
        this.#reported = current
        return
      } catch (error) {
        if (!isRefused(error, "session_name_taken")) throw error
      }
    }
  })

  #wantedName(hidden: boolean): SessionName {
    const { profile, workspace } = this.#parts
    // A folder's name would give a hidden repository away.
    return profile.name ?? (hidden ? `session-${this.id.slice(0, 4)}` : sessionNameFrom(basename(workspace.start)))
  }

  /** The current name is tried before any numbered one, so that the session's address stays the same. */
  *#namesToTry(wanted: SessionName, reclaiming: boolean): Generator<SessionName> {
    if (reclaiming || wanted !== this.#wanted) yield wanted
    if (wanted === this.#wanted) yield this.name
    for (let number = 2; ; number++) yield `${wanted}-${number}`
  }

  async #handle(event: RelayEvent): Promise<void> {
    if (event.event === "retract") {
      for (const id of event.deliveries) this.#unverified.delete(id)
      this.emit("retracted", event.deliveries)
    }
    if (event.event !== "offer") return
    this.emit("offered", await this.#admit(event.mail), event.more)
    const deliveries = event.mail.map(({ delivery }) => delivery)
    this.#parts.connection
      .request("mail.received", { deliveries })
      .catch(logged(this.#parts.home, "acknowledge an offer"))
  }

  async #admit(mail: SealedDelivery[]): Promise<ReceivedMessage[]> {
    const { inbox } = this.#parts
    const messages = await inbox.admit(mail)
    for (const { delivery } of mail) this.#unverified[inbox.count.isUnverified(delivery) ? "add" : "delete"](delivery)
    return messages
  }

  async #retryUnverified(): Promise<void> {
    const messages: ReceivedMessage[] = []
    for (const delivery of [...this.#unverified].slice(0, MAX_PAGE_DELIVERIES)) {
      const mail = await this.#parts.connection.request("mail.get", { id: splitDeliveryId(delivery).message })
      messages.push(...(await this.#admit([mail])))
    }
    if (messages.length > 0) this.emit("offered", messages, false)
  }

  /** An offer that fails here stays unconfirmed, and the relay makes it again at its next heartbeat. */
  #inOrder(step: () => Promise<void>): void {
    this.#events = this.#events.then(step).catch(logged(this.#parts.home, "handle the relay's event"))
  }
}
