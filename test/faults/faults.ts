import { until } from "../support/until.ts"
import type { Link } from "./balancer.ts"
import type { Cluster, DatabaseKind } from "./cluster.ts"
import { dice, nth } from "./dice.ts"
import type { Participant } from "./participant.ts"

export interface Targets {
  cluster: Cluster
  people: Participant[]
}

export interface Fault {
  kind: FaultKind
  /** Picks the victim, from however many there are at the time. */
  which: number
  side: number
  ms: number
}

const LINK_PATIENCE_MS = 90_000
/** A server's start takes time of its own, so it is kept down for only part of a fault's time. */
const DOWN_SHARE = 0.1

async function linkOf({ cluster: { balancer } }: Targets, which: number): Promise<Link> {
  if (!(await until(() => balancer.links.size > 0, LINK_PATIENCE_MS))) throw new Error("No client has reconnected.")
  return nth([...balancer.links], which)
}

/** Each resolves when its damage is over. */
const STRIKES = {
  cut: async (targets, { which }) => (await linkOf(targets, which)).cut(),
  stall: async (targets, { which, side, ms }) => (await linkOf(targets, which)).stall(side, ms),
  "half-close": async (targets, { which, side }) => (await linkOf(targets, which)).halfClose(side),
  freeze: ({ people }, { which, ms }) => nth(people, which).freeze(ms),
  "kill client": ({ people }, { which }) => nth(people, which).kill(),
  "kill relay": ({ cluster }, { which, ms }) => cluster.killRelay(which, ms * DOWN_SHARE),
  "kill PostgreSQL": ({ cluster }, { ms }) => cluster.killPostgres(ms * DOWN_SHARE),
} satisfies Record<string, (targets: Targets, fault: Omit<Fault, "kind">) => Promise<void>>

export type FaultKind = keyof typeof STRIKES

export function strike(targets: Targets, fault: Fault): Promise<void> {
  return STRIKES[fault.kind](targets, fault)
}

/** Deals from a shuffled deck of every kind, so that a short run meets each one too. */
export function planFaults(seed: string, database: DatabaseKind, count: number, longestMs: number): Fault[] {
  const roll = dice(seed)
  const kinds = (Object.keys(STRIKES) as FaultKind[]).filter(
    (kind) => database === "postgres" || kind !== "kill PostgreSQL",
  )
  const deck: FaultKind[] = []
  return Array.from({ length: count }, () => {
    if (deck.length === 0) deck.push(...kinds)
    const kind = nth(deck.splice(roll(deck.length), 1), 0)
    return { kind, which: roll(1_000_000), side: roll(2), ms: roll(longestMs) }
  })
}
