import { expect, inject, test } from "vitest"
import { check, type Ending, NO_VIOLATIONS, type Record } from "./checker.ts"
import { runRestores } from "./run.ts"

const database = inject("postgresUrl") ? "postgres" : "embedded"
const BUSY_MACHINE_MS = 240_000

test(
  "through restores and rollbacks, logs converge, removals stand, items end once and no mail is lost",
  async () => {
    const { violations, messages } = await runRestores({ seed: "short", database, steps: 100, losses: 3 })
    expect(violations).toEqual(NO_VIOLATIONS)
    expect(messages).toBeGreaterThan(5)
  },
  BUSY_MACHINE_MS,
)

const laptop = { name: "laptop", person: "paul", device: "key 1", logs: { room: "paul, marie" }, problems: [] }
const desktop = { ...laptop, name: "desktop", person: "marie", device: "key 2" }
const done = { item: "m", outcome: "done", by: "desktop", losses: 0 } as const
const withdrawn = { ...done, outcome: "withdraw", by: "laptop" } as const
const record: Record = {
  losses: 1,
  sent: [{ id: "m", by: "laptop", to: ["marie"], removed: ["stolen"], losses: 0 }],
  read: [{ id: "m", person: "marie", device: "key 2" }],
  outcomes: [done],
  removals: [{ what: "device", id: "stolen", by: "desktop" }],
}
const ending: Ending = { machines: [laptop, desktop], stored: new Map([["m", []]]), items: new Map([["m", "done"]]) }

test.for<[string, Partial<Record & Ending>, string[]]>([
  ["passes a run in which all is well", {}, []],
  ["allows an outcome on each side of a loss", { outcomes: [done, { ...withdrawn, losses: 1 }] }, []],
  ["finds logs that differ", { machines: [laptop, { ...desktop, logs: { room: "marie" } }] }, ["diverged"]],
  ["finds a log that the relay refuses", { machines: [laptop, { ...desktop, problems: ["refused"] }] }, ["diverged"]],
  ["finds a removed device that logs in", { machines: [laptop, { ...desktop, device: "stolen" }] }, ["removalUndone"]],
  ["finds later mail that a removed device read", { read: [{ ...record.read[0], device: "stolen" }] }, ["leaked"]],
  ["finds later mail that a removed device could open", { stored: new Map([["m", ["stolen"]]]) }, ["leaked"]],
  ["finds two outcomes with no loss between", { outcomes: [done, withdrawn] }, ["wrongOutcome"]],
  ["finds finished work that is open again", { items: new Map([["m", "accepted"]]) }, ["wrongOutcome"]],
  ["finds a message that the relay lacks", { stored: new Map() }, ["lost"]],
  ["finds a message that was never read", { read: [] }, ["lost"]],
])("the checker %s", ([, change, kinds]) => {
  const found = Object.entries(check({ ...record, ...change }, { ...ending, ...change }))
  expect(found.filter(([, { length }]) => length > 0).map(([kind]) => kind)).toEqual(kinds)
})
