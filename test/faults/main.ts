/** The long fault run. docs/faults.md lists the options. */
import { parseArgs } from "node:util"
import { groupBy, randomId } from "@crosstalk/protocol"
import { removeScratch } from "../support/scratch.ts"
import type { DatabaseKind } from "./cluster.ts"
import { planFaults } from "./faults.ts"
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
  },
})

function count(name: "clients" | "messages" | "faults", least: number): number {
  if (/^\d+$/.test(values[name]) && Number(values[name]) >= least) return Number(values[name])
  throw new Error(`--${name} must be a whole number, at least ${least}.`)
}

const databases = DATABASES.filter((kind) => kind === (values.database ?? kind))
if (databases.length === 0) throw new Error(`--database must be ${DATABASES.join(" or ")}.`)

for (const database of databases) {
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
