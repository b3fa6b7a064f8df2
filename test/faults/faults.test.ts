import { join } from "node:path"
import { expect, inject, test } from "vitest"
import { CHECKOUT } from "../support/machine.ts"
import { check, type History, NO_VIOLATIONS, type Sighting } from "./checker.ts"
import { planFaults } from "./faults.ts"
import { runFaults } from "./run.ts"

const database = inject("postgresUrl") ? "postgres" : "embedded"
const BUSY_MACHINE_MS = 240_000

test(
  "under every kind of fault, accepted mail is read in order and stored once",
  async () => {
    const faults = planFaults("short", database, 7, 1500)
    const { sends, violations } = await runFaults({ database, clients: 4, messages: 320, faults })
    expect(violations).toEqual(NO_VIOLATIONS)
    expect(sends.stored + sends.queued).toBe(320)
  },
  BUSY_MACHINE_MS,
)

test(
  "the checker fails a relay that acknowledges before it commits",
  async () => {
    const { violations } = await runFaults({
      ...{ database, clients: 2, messages: 20 },
      faults: [{ kind: "kill relay", which: 0, side: 0, ms: 0 }],
      firstRelayCommand: [process.execPath, "--import", "tsx", join(CHECKOUT, "test/faults/hasty-relay.ts")],
    })
    expect(violations.lost).not.toEqual([])
  },
  BUSY_MACHINE_MS,
)

const one: Sighting = { id: "a", from: "paul", to: "marie", number: 1 }
const two: Sighting = { ...one, id: "b", number: 2 }
const first = ["paul to marie, number 1"]

test.for<[string, Partial<History>, object]>([
  ["allows a message to be shown again", { read: [one, two, one] }, {}],
  ["allows an unanswered send to arrive late", { accepted: [two], read: [two, one] }, {}],
  ["finds one that was never read", { read: [two] }, { lost: first }],
  ["finds one that the database has lost", { stored: ["b"] }, { lost: first }],
  ["finds one that went to someone else", { read: [{ ...one, to: "ana" }, two] }, { lost: first }],
  ["finds one that was overtaken", { read: [two, one] }, { outOfOrder: first }],
  ["finds one with two rows", { stored: ["a", "a", "b"] }, { storedTwice: first }],
  ["finds one with two ids", { read: [one, two, { ...one, id: "c" }] }, { storedTwice: first }],
])("the checker %s", ([, change, found]) => {
  const history = { accepted: [one, two], read: [one, two], stored: ["a", "b"], ...change }
  expect(check(history)).toEqual({ ...NO_VIOLATIONS, ...found })
})
