import { accessSync, constants } from "node:fs"
import { dirname, resolve } from "node:path"
import { parseArgs } from "node:util"
import { MEASURES } from "./catalogue.ts"
import type { DatabaseName } from "./lab.ts"
import type { Measure } from "./measure.ts"
import { type Release, releaseIn } from "./release.ts"

export const USAGE = `Usage: npm run bench -- [--quick] [--database D] [--against PATH] [--json FILE] [MEASURE...]
  --quick         take few samples, on one database: enough to see that it runs, too few to quote
  --database D    only embedded, or only postgres
  --against PATH  also time the built crosstalk in that folder, in turns, and give the ratios
  --json FILE     also write the figures to FILE
Measures: ${MEASURES.map(({ name }) => name).join(", ")}`

const DATABASES = new Map<string, DatabaseName>([
  ["embedded", "embedded"],
  ["postgres", "PostgreSQL"],
])

export interface Options {
  help: boolean
  quick: boolean
  database: DatabaseName | undefined
  older: Release | undefined
  jsonFile: string | undefined
  measures: Measure[]
}

export function readOptions(): Options {
  const { values, positionals } = parseArgs({
    options: {
      help: { type: "boolean", short: "h" },
      quick: { type: "boolean" },
      json: { type: "string" },
      database: { type: "string" },
      against: { type: "string" },
    },
    allowPositionals: true,
  })
  const unknown = positionals.find((typed) => !MEASURES.some(({ name }) => name === typed))
  if (unknown) throw new Error(`There is no measure called "${unknown}".`)
  const database = DATABASES.get(values.database ?? "")
  if (values.database && !database) throw new Error("--database must be embedded or postgres.")
  // npm runs a script in the package's root, and says in INIT_CWD where it was itself run.
  const typedPath = (path: string): string => resolve(process.env.INIT_CWD ?? "", path)
  const jsonFile = values.json && typedPath(values.json)
  if (jsonFile) accessSync(dirname(jsonFile), constants.W_OK)
  return {
    help: values.help ?? false,
    quick: values.quick ?? false,
    // PostgreSQL starts the sooner of the two.
    database: database ?? (values.quick ? "PostgreSQL" : undefined),
    older: values.against === undefined ? undefined : releaseIn(typedPath(values.against)),
    jsonFile,
    measures: MEASURES.filter(({ name }) => positionals.length === 0 || positionals.includes(name)),
  }
}
