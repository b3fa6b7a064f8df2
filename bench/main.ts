import { writeFileSync } from "node:fs"
import { stopAll } from "@crosstalk/test/machine"
import { removeScratch } from "@crosstalk/test/scratch"
import { conditions } from "./conditions.ts"
import { Lab } from "./lab.ts"
import { type Options, readOptions, USAGE } from "./options.ts"
import { type Report, type Result, showReport } from "./report.ts"

const options = optionsOrUsage()
const lab = new Lab(options.database, options.older)

async function bench({ measures, quick, jsonFile, older }: Options): Promise<number> {
  const { notes } = lab
  const start = conditions(lab.postgresBinaries, older)
  notes.add("Real processes on loopback, with sealing and fsync on, and the send limit and notice budgets off.")
  notes.add("A stated baseline was not run here. It is quoted from an earlier measurement on a two-core Linux machine.")
  if (!lab.postgresBinaries)
    notes.add("PostgreSQL is not installed (no initdb), so only the embedded database was measured.")
  if (older) notes.add("The older release ran its own relay, commands and sessions, in turns with this one.")
  if (quick) notes.add("This was a quick run: too few samples to quote.")
  const figures: Result[] = []
  let failed = false
  for (const { name, linuxOnly, run } of measures) {
    if (linuxOnly && process.platform !== "linux") {
      notes.add(`${name} was not measured: it needs Linux.`)
      continue
    }
    console.error(`Measuring ${name}`)
    try {
      figures.push(...(await run(lab, quick)).map((figure) => ({ measure: name, ...figure })))
    } catch (error) {
      console.error(error)
      notes.add(`${name} FAILED, and the measures after it were not run.`)
      failed = true
      break
    }
  }
  const report: Report = { ...start, quick, notes: [...notes], figures }
  console.log(showReport(report))
  if (jsonFile) writeFileSync(jsonFile, `${JSON.stringify(report, null, 2)}\n`)
  return failed ? 1 : 0
}

function optionsOrUsage(): Options {
  try {
    const given = readOptions()
    if (!given.help) return given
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
process.exit(await Promise.race([bench(options), interrupted]).finally(() => lab.close()))
