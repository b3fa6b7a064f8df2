import type { Client } from "@crosstalk/client"
import {
  EVERYONE,
  HOUR_MS,
  isDue,
  landing,
  MAX_RECIPIENTS,
  OWN_SESSION_EXCHANGES,
  type PersonId,
  type SessionState,
  STRANGER_NOTICES_PER_HOUR,
} from "@crosstalk/protocol"
import type { Entry } from "./ledger.ts"

export interface Sorted {
  /** May be announced now. */
  allowed: Entry[]
  /** Will never need announcing. */
  moot: Entry[]
}

/** The client's own run of the holds, just before a notice, with the budgets that only it can count. */
export class Gate {
  readonly #client: Client
  /** Notices from each sender since a human last prompted this session. */
  readonly #exchanges = new Map<PersonId, number>()
  /** Those of whose held mail the human has been told. */
  readonly #told = new Set<string>()
  #hourSpent = false

  constructor(client: Client) {
    this.#client = client
  }

  /** The senders whom the relay should tell that their mail is held. */
  get overBudget(): string[] {
    if (this.#hourSpent) return [EVERYONE]
    return [...this.#exchanges.keys()].filter((sender) => this.#talkedOut(sender)).slice(0, MAX_RECIPIENTS)
  }

  humanPrompted(): void {
    this.#exchanges.clear()
    this.#told.clear()
  }

  /** `free`: the notice rides on a human's own prompt, and costs no turn. */
  sort(entries: Entry[], state: SessionState, free: boolean): Sorted {
    const { contacts, attention, inbox } = this.#client
    const now = this.#client.now()
    const sorted: Sorted = { allowed: [], moot: [] }
    const affordable = free || entries.length === 0 ? () => true : this.#budget(entries.some(({ room }) => room))
    const tooDear = new Set<string>()
    for (const entry of entries) {
      const standing = contacts.standingOf(entry.sender, entry.room)
      const stranger = standing === "stranger"
      const lapsed =
        entry.kind === "invitation" &&
        !contacts.pendingRooms().some((room) => room.state.invited.get(contacts.me.id) === entry.sender)
      if (lapsed || standing === "former_peer") sorted.moot.push(entry)
      else if (!isDue(landing({ ...entry, stranger }, state, attention.current, now))) continue
      else if (!affordable(entry.sender, stranger)) tooDear.add(entry.from)
      else (inbox.hasRead(entry.id) ? sorted.moot : sorted.allowed).push(entry)
    }
    this.#tell([...tooDear].filter((handle) => !this.#told.has(handle)))
    return sorted
  }

  spend(entries: Entry[]): void {
    const { contacts, noticeLog } = this.#client
    const senders = [...new Set(entries.map(({ sender }) => sender))]
    for (const sender of senders) this.#exchanges.set(sender, (this.#exchanges.get(sender) ?? 0) + 1)
    const others = senders.filter((sender) => sender !== contacts.me.id)
    if (others.length === 0) return
    const strangers = others.every((sender) => !contacts.isPeer(sender))
    noticeLog.add({ at: Date.now(), handles: others.map((sender) => contacts.handleOf(sender)), strangers })
    this.refresh()
  }

  /** The hourly budget comes back by itself. */
  refresh(): void {
    this.#budget()
  }

  #budget(forStrangers = false): (sender: PersonId, stranger: boolean) => boolean {
    const { noticesPerHour } = this.#client.attention.current
    const lastHour = noticesPerHour === null && !forStrangers ? [] : this.#client.noticeLog.within(HOUR_MS, Date.now())
    this.#hourSpent = noticesPerHour !== null && lastHour.length >= noticesPerHour
    const strangersSpent = lastHour.filter(({ strangers }) => strangers).length >= STRANGER_NOTICES_PER_HOUR
    return (sender, stranger) =>
      !this.#talkedOut(sender) &&
      (sender === this.#client.contacts.me.id || !(this.#hourSpent || (stranger && strangersSpent)))
  }

  #talkedOut(sender: PersonId): boolean {
    const { exchanges } = this.#client.attention.current
    const budget = exchanges !== null && sender === this.#client.contacts.me.id ? OWN_SESSION_EXCHANGES : exchanges
    return budget !== null && (this.#exchanges.get(sender) ?? 0) >= budget
  }

  #tell(handles: string[]): void {
    if (handles.length === 0) return
    for (const handle of handles) this.#told.add(handle)
    this.#client.emit(
      "news",
      `Mail from ${handles.join(", ")} is past a notice budget, and lands with your next prompt. \`crosstalk attention\` sets the budgets.`,
    )
  }
}
