/** The long fault run. docs/internals/faults.md lists the options. */
import { parseArgs } from "node:util"
import { groupBy, randomId } from "@crosstalk/protocol"
import { removeScratch } from "../support/scratch.ts"
import type { DatabaseKind } from "./cluster.ts"
import { planFaults } from "./faults.ts"
import { runRestores } from "./restores/run.ts"
import { runFaults } from "./run.ts"

/** Past the six seconds for which a client waits on a silent relay. */
const LONGEST_FAULT_MS = 9000
const DATABASES: DatabaseKind[] = ["postgres", "embedded"]

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: randomId() },
    database: { type: "string" },
    clients: { type: "string", default: "12" },
    messages: { type: "string", default: "100000" },
    faults: { type: "string", default: "200" },
    only: { type: "string" },
    steps: { type: "string", default: "2000" },
    losses: { type: "string", default: "40" },
  },
})

function count(name: "clients" | "messages" | "faults" | "steps" | "losses", least: number): number {
  if (/^\d+$/.test(values[name]) && Number(values[name]) >= least) return Number(values[name])
  throw new Error(`--${name} must be a whole number, at least ${least}.`)
}

const databases = DATABASES.filter((kind) => kind === (values.database ?? kind))
if (databases.length === 0) throw new Error(`--database must be ${DATABASES.join(" or ")}.`)

if (![undefined, "crashes", "restores"].includes(values.only)) throw new Error("--only must be crashes or restores.")

for (const database of values.only === "crashes" ? [] : databases) {
  const size = { losses: count("losses", 1), steps: count("steps", 8 * (count("losses", 1) + 1)) }
  const started = performance.now()
  const plan = { seed: values.seed, database, ...size }
  const outcome = await runRestores({ ...plan, onStep: console.error }).finally(removeScratch)
  console.log(JSON.stringify({ ...plan, seconds: Math.round((performance.now() - started) / 1000), ...outcome }))
  if (Object.values(outcome.violations).flat().length > 0) process.exitCode = 1
}

for (const database of values.only === "restores" ? [] : databases) {
  const size = { clients: count("clients", 2), messages: count("messages", 1) }
  const faults = planFaults(values.seed, database, count("faults", 0), LONGEST_FAULT_MS)
  const started = performance.now()
  const seconds = (): number => Math.round((performance.now() - started) / 1000)
  console.error(`Seed ${values.seed}, on ${database}`)
  const outcome = await runFaults({
    ...{ database, faults, ...size },
    onFault: ({ kind }, index, accepted) =>
      console.error(`${seconds()} s, ${accepted} accepted, fault ${index + 1}: ${kind}`),
  }).finally(removeScratch)
  const kinds = Object.fromEntries([...groupBy(faults, ({ kind }) => kind)].map(([kind, all]) => [kind, all.length]))
  console.log(JSON.stringify({ seed: values.seed, database, ...size, faults: kinds, seconds: seconds(), ...outcome }))
  if (Object.values(outcome.violations).flat().length > 0) process.exitCode = 1
}
