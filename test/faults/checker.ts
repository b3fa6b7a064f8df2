import { groupBy } from "@crosstalk/protocol"

/** One message as its sender or its reader saw it. `number` counts up for each sender. */
export interface Sighting {
  id: string
  from: string
  to: string
  number: number
}

export interface History {
  /** Every send that was answered `stored` or `queued`. */
  accepted: Sighting[]
  /** Every message in every read, in the order shown. */
  read: Sighting[]
  /** The message id of each delivery in the database at the end. */
  stored: string[]
}

export interface Violations {
  lost: string[]
  outOfOrder: string[]
  storedTwice: string[]
}

export const NO_VIOLATIONS: Violations = { lost: [], outOfOrder: [], storedTwice: [] }

const nameOf = ({ from, to, number }: Sighting): string => `${from} to ${to}, number ${number}`

/** A crash may show a message again under its id, and a send that got no answer may arrive late or never. */
export function check({ accepted, read, stored }: History): Violations {
  const showings = groupBy(read, nameOf)
  const rows = groupBy(stored, (id) => id)
  const promised = new Set(accepted.map(nameOf))

  const lost = accepted.filter((sent) => !rows.has(sent.id) || !showings.has(nameOf(sent))).map(nameOf)

  const outOfOrder: string[] = []
  const highest = new Map<string, number>()
  for (const [name, [first]] of showings) {
    if (!first || !promised.has(name)) continue
    const pair = `${first.from} ${first.to}`
    if (first.number < (highest.get(pair) ?? 0)) outOfOrder.push(name)
    else highest.set(pair, first.number)
  }

  const storedTwice = [...groupBy([...accepted, ...read], nameOf)]
    .filter(([, all]) => all.some(({ id }) => id !== all[0]?.id || (rows.get(id)?.length ?? 0) > 1))
    .map(([name]) => name)

  return { lost, outOfOrder, storedTwice }
}
