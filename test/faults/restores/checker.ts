import { groupBy, type Outcome } from "@crosstalk/protocol"

/** What the run did. `by` names a machine, and `losses` counts the restores and rollbacks so far. */
export interface Record {
  losses: number
  /** Acknowledged by the relay. `removed` are the parties' devices that the sender knew to be removed. */
  sent: { id: string; by: string; to: string[]; removed: string[]; losses: number }[]
  read: { id: string; person: string; device: string }[]
  outcomes: { item: string; outcome: Outcome; by: string; losses: number }[]
  removals: { what: "device" | "person"; id: string; by: string }[]
}

/** How things stand once every machine has connected. */
export interface Ending {
  /** The machines that can still log in, each with the state of every log that it follows. */
  machines: { name: string; person: string; device: string; logs: { [id: string]: string }; problems: string[] }[]
  /** For each message in the database, the removed devices whose keys open it. */
  stored: Map<string, string[]>
  items: Map<string, string>
}

export interface Violations {
  diverged: string[]
  removalUndone: string[]
  leaked: string[]
  wrongOutcome: string[]
  lost: string[]
}

export const NO_VIOLATIONS: Violations = { diverged: [], removalUndone: [], leaked: [], wrongOutcome: [], lost: [] }

const FINAL: { [outcome in Outcome]?: string } = {
  answer: "answered",
  decline: "declined",
  done: "done",
  withdraw: "withdrawn",
}

/** A machine that was removed can hand back no mail, so what only it had sent may go with a restore. */
export function check({ sent, read, outcomes, removals }: Record, { machines, stored, items }: Ending): Violations {
  const standing = new Set(machines.flatMap(({ name, person, device }) => [name, person, device]))

  const views = groupBy(
    machines.flatMap(({ logs }) => Object.entries(logs)),
    ([id]) => id,
  )
  const diverged = [
    ...[...views]
      .filter(([, all]) => new Set(all.map(([, state]) => state)).size > 1)
      .map(([id, all]) => `${id}: ${[...new Set(all.map(([, state]) => state.slice(0, 150)))].join(" or ")}`),
    ...machines.flatMap(({ problems }) => problems),
  ]

  const removalUndone = removals.filter(({ id }) => standing.has(id)).map(({ what, id }) => `${what} ${id}`)

  const readers = groupBy(read, ({ id }) => id)
  const leaked = sent
    .filter(({ id, removed }) => {
      const able = [...(stored.get(id) ?? []), ...(readers.get(id) ?? []).map(({ device }) => device)]
      return removed.some((device) => able.includes(device))
    })
    .map(({ id }) => id)

  // Two final outcomes can be acknowledged only on either side of a loss, and then one of them must stand.
  const finals = groupBy(
    outcomes.filter(({ outcome }) => FINAL[outcome]),
    ({ item }) => item,
  )
  const wrongOutcome = [...finals]
    .filter(([item, all]) => {
      if (new Set(all.map(({ losses }) => losses)).size < all.length) return true
      const kept = items.has(item) && all.some(({ by }) => standing.has(by))
      return kept && !all.some(({ outcome }) => FINAL[outcome] === items.get(item))
    })
    .map(([item]) => item)

  const lost = sent.flatMap(({ id, by, to }) => {
    if (!stored.has(id)) return standing.has(by) ? `${id} is not on the relay` : []
    const missed = to.filter(
      (person) => standing.has(person) && !readers.get(id)?.some((each) => each.person === person),
    )
    return missed.map((person) => `${id} was not read by ${person}`)
  })

  return { diverged, removalUndone, leaked, wrongOutcome, lost }
}
