import { type PersonId, type RandomId, Refused } from "@crosstalk/protocol"
import type { UnreadDelivery } from "./deliveries.ts"

const MAX_PER_PERSON = 1024

/** The asks on which a call is waiting, with the connection that waits. */
export class Watches {
  readonly #byPerson = new Map<PersonId, Map<RandomId, RandomId>>()

  add(person: PersonId, ask: RandomId, connection: RandomId): void {
    const own = this.#byPerson.get(person) ?? new Map<RandomId, RandomId>()
    if (own.size >= MAX_PER_PERSON && !own.has(ask))
      throw new Refused({ code: "too_many", what: "waiting asks", limit: MAX_PER_PERSON })
    this.#byPerson.set(person, own.set(ask, connection))
  }

  /** Ends one of a connection's watches, or all of them. Returns whether there were any. */
  remove(person: PersonId, connection: RandomId, ask?: RandomId): boolean {
    const own = this.#byPerson.get(person) ?? new Map<RandomId, RandomId>()
    const ended = [...own].filter(([id, watcher]) => watcher === connection && id === (ask ?? id))
    for (const [id] of ended) own.delete(id)
    if (own.size === 0) this.#byPerson.delete(person)
    return ended.length > 0
  }

  anyBy(person: PersonId): boolean {
    return this.#byPerson.has(person)
  }

  awaits({ recipient, kind, replyTo }: UnreadDelivery): boolean {
    return kind === "answer" && replyTo !== null && this.#byPerson.get(recipient)?.has(replyTo) === true
  }
}
