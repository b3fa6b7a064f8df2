import { writeFileSync } from "node:fs"
import { stopAll } from "@crosstalk/test/machine"
import { type Postgres, postgresBinaries, startPostgres } from "@crosstalk/test/postgres"
import { removeScratch } from "@crosstalk/test/scratch"
import { conditions } from "./conditions.ts"
import { type Options, readOptions, USAGE } from "./options.ts"
import { type Report, showReport } from "./report.ts"
import { runMeasures } from "./run.ts"

let postgres: Postgres | undefined

async function bench({ measures, quick, jsonFile }: Options): Promise<number> {
  const binaries = postgresBinaries()
  const start = conditions(binaries)
  if (binaries && measures.some(({ usesDatabase }) => usesDatabase)) postgres = await startPostgres(binaries)
  const figures = await runMeasures(measures, postgres, quick)
  const notes = [
    "Real processes on loopback, with sealing and fsync on, and the send limit and notice budgets off.",
    "No peer was run. A stated baseline is quoted from an earlier measurement on a two-core Linux machine.",
  ]
  if (!binaries) notes.push("PostgreSQL is not installed (no initdb), so only the embedded database was measured.")
  if (quick) notes.push("This was a quick run: too few samples to quote.")
  const report: Report = { ...start, quick, notes, figures }
  console.log(showReport(report))
  if (jsonFile) writeFileSync(jsonFile, `${JSON.stringify(report, null, 2)}\n`)
  return 0
}

function optionsOrUsage(): Options {
  try {
    const options = readOptions()
    if (!options.help) return options
    console.log(USAGE)
    return process.exit(0)
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`)
    return process.exit(1)
  }
}

const interrupted = new Promise<number>((resolve) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve(130))
})
// At exit, and not before: an interrupted measure goes on starting processes until then.
process.on("exit", () => {
  stopAll()
  removeScratch()
})
process.exit(await Promise.race([bench(optionsOrUsage()), interrupted]).finally(() => postgres?.stop()))
