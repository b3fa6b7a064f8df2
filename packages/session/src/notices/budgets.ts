import type { Account } from "@crosstalk/client"
import {
  EVERYONE,
  HOUR_MS,
  MAX_RECIPIENTS,
  OWN_SESSION_EXCHANGES,
  type PersonId,
  STRANGER_NOTICES_PER_HOUR,
} from "@crosstalk/protocol"
import type { Offered } from "./pending.ts"

type Costed = Pick<Offered, "sender" | "stranger" | "from">

/** How many notices other people, and this person's own sessions, may cause. Only the client can count them. */
export class Budgets {
  readonly #account: Account
  /** Notices from each sender since a human last prompted this session. */
  readonly #exchanges = new Map<PersonId, number>()
  /** The senders whose held mail the human has been told about. */
  readonly #told = new Set<string>()
  #hourSpent = false

  constructor(account: Account) {
    this.#account = account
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

  /** The mail that is within budget for a notice. The human is told once about the rest. */
  affordable<Mail extends Costed>(mail: Mail[]): Mail[] {
    if (mail.length === 0) return mail
    const allows = this.#budget(mail.some(({ stranger }) => stranger))
    const tooDear = mail.filter(({ sender, stranger }) => !allows(sender, stranger))
    this.#tell([...new Set(tooDear.map(({ from }) => from))].filter((handle) => !this.#told.has(handle)))
    return mail.filter(({ sender, stranger }) => allows(sender, stranger))
  }

  spend(entries: Costed[]): void {
    const account = this.#account
    const senders = [...new Set(entries.map(({ sender }) => sender))]
    for (const sender of senders) this.#exchanges.set(sender, (this.#exchanges.get(sender) ?? 0) + 1)
    const others = senders.filter((sender) => sender !== account.id)
    if (others.length === 0) return
    const strangers = others.every((sender) => !account.peers.has(sender))
    account.attention.notices.add({
      at: Date.now(),
      handles: others.map((sender) => account.peers.handleOf(sender)),
      strangers,
    })
    this.refresh()
  }

  /** The hourly budget comes back by itself. */
  refresh(): void {
    this.#budget()
  }

  #budget(forStrangers = false): (sender: PersonId, stranger: boolean) => boolean {
    const { noticesPerHour } = this.#account.attention.rules()
    const lastHour =
      noticesPerHour === null && !forStrangers ? [] : this.#account.attention.notices.within(HOUR_MS, Date.now())
    this.#hourSpent = noticesPerHour !== null && lastHour.length >= noticesPerHour
    const strangersSpent = lastHour.filter(({ strangers }) => strangers).length >= STRANGER_NOTICES_PER_HOUR
    return (sender, stranger) =>
      !this.#talkedOut(sender) && (sender === this.#account.id || !(this.#hourSpent || (stranger && strangersSpent)))
  }

  #talkedOut(sender: PersonId): boolean {
    const { exchanges } = this.#account.attention.rules()
    const budget = exchanges !== null && sender === this.#account.id ? OWN_SESSION_EXCHANGES : exchanges
    return budget !== null && (this.#exchanges.get(sender) ?? 0) >= budget
  }

  #tell(handles: string[]): void {
    if (handles.length === 0) return
    for (const handle of handles) this.#told.add(handle)
    this.#account.emit(
      "news",
      `Mail from ${handles.join(", ")} is past a notice budget, and lands with your next prompt. \`crosstalk attention\` sets the budgets.`,
    )
  }
}
