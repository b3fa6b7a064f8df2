import { EventEmitter } from "node:events"
import { basename } from "node:path"
import {
  type BlindName,
  chunks,
  type DeliveryId,
  isRefused,
  MAX_PAGE_DELIVERIES,
  type RandomId,
  type RelayEvent,
  randomId,
  type SessionName,
  type SessionState,
  sessionNameFrom,
} from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { coalesce } from "../coalesce.ts"
import type { Letter } from "../mail/letter.ts"
import { blind } from "./presence-keys.ts"

export interface Status {
  state: SessionState
  wakeable: boolean
  headless: boolean
  overBudget: string[]
  /** When a human last prompted it. */
  promptedAt?: number
}

interface SessionEvents {
  /** Verified mail that the relay has routed here and released. `more` is on its way. */
  offered: [letters: Letter[], more: boolean]
  retracted: [DeliveryId[]]
  /** Every offer is void. The relay makes those that still stand again on the next connection. */
  reset: []
}

/** One agent session as the relay knows it: its lease, its name, and the mail offered to it. */
export class Session extends EventEmitter<SessionEvents> {
  readonly id: RandomId = randomId()
  name: SessionName
  readonly #client: Client
  readonly #wanted: SessionName
  readonly #status: () => Status
  #reported: string | undefined
  /** Offers take time to verify, and a retraction must not overtake the offer that it retracts. */
  #events: Promise<void> = Promise.resolve()

  constructor(client: Client, name: string | undefined, status: () => Status) {
    super()
    this.#client = client
    this.#wanted = sessionNameFrom(name ?? basename(client.workspace.folder))
    this.name = this.#wanted
    this.#status = status
    const { uplink, contacts } = client
    contacts.afterSync.push(this.#report)
    uplink.on("event", (event) => this.#inOrder(() => this.#handle(event)))
    // Repeats a report that failed, and notices a change of branch while the session is idle.
    uplink.on("tick", () => this.publish())
    uplink.on("down", () => {
      this.#reported = undefined
      this.#inOrder(async () => void this.emit("reset"))
    })
  }

  /** Tells the relay of any change, and resolves once the mail that this releases has been offered. Never throws. */
  async publish(): Promise<void> {
    if (this.#client.uplink.connected) await this.#report().catch(() => {})
    await this.#events
  }

  /** Lets another session try. */
  async pass(ids: DeliveryId[]): Promise<void> {
    for (const deliveries of chunks(ids, MAX_PAGE_DELIVERIES))
      await this.#client.uplink.request("mail.pass", { deliveries })
  }

  readonly #report = coalesce(async (): Promise<void> => {
    const { presenceKeys, uplink } = this.#client
    const { hidden, ...place } = await this.#client.visiblePlace()
    // A folder's name would give a hidden repository away.
    const wanted = hidden ? `session-${this.id.slice(0, 4)}` : this.#wanted
    const { promptedAt, ...status } = this.#status()
    const current = JSON.stringify([status, promptedAt, place, wanted, presenceKeys.generation])
    if (current === this.#reported) return
    this.#reported = undefined
    const { salt } = await presenceKeys.own()
    const promptedMsAgo = promptedAt && Math.max(0, Date.now() - promptedAt)
    for (
      let clashes = 0, name = this.name.startsWith(wanted) ? this.name : wanted;
      ;
      name = `${wanted}-${++clashes + 1}`
    ) {
      const { session, ...hints } = blind(salt, { session: name, ...place })
      const card = await presenceKeys.sealCard({ session: this.id, name, ...place })
      try {
        await uplink.request("session.report", {
          id: this.id,
          name: session as BlindName,
          ...hints,
          ...status,
          hidden,
          promptedMsAgo,
          card,
        })
        this.name = name
        this.#reported = current
        return
      } catch (error) {
        if (!isRefused(error, "session_name_taken")) throw error
      }
    }
  })

  async #handle(event: RelayEvent): Promise<void> {
    if (event.event === "retract") this.emit("retracted", event.deliveries)
    if (event.event !== "offer") return
    const letters = await this.#client.inbox.admit(event.mail)
    this.emit("offered", letters, event.more)
    const deliveries = event.mail.map(({ delivery }) => delivery)
    this.#client.uplink.request("mail.received", { deliveries }).catch(() => {})
  }

  /** An offer that fails here stays unconfirmed, and the relay makes it again at its next heartbeat. */
  #inOrder(step: () => Promise<void>): void {
    this.#events = this.#events.then(step).catch(() => {})
  }
}
