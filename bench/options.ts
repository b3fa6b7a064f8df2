import { accessSync, constants } from "node:fs"
import { dirname, resolve } from "node:path"
import { parseArgs } from "node:util"
import { MEASURES } from "./catalogue.ts"
import type { Measure } from "./measure.ts"

export const USAGE = `Usage: npm run bench -- [--quick] [--json FILE] [MEASURE...]
  --quick      take few samples: enough to see that it runs, too few to quote
  --json FILE  also write the figures to FILE
Measures: ${MEASURES.map(({ name }) => name).join(", ")}`

export interface Options {
  help: boolean
  quick: boolean
  jsonFile: string | undefined
  measures: Measure[]
}

export function readOptions(): Options {
  const { values, positionals } = parseArgs({
    options: { help: { type: "boolean", short: "h" }, quick: { type: "boolean" }, json: { type: "string" } },
    allowPositionals: true,
  })
  const unknown = positionals.find((typed) => !MEASURES.some(({ name }) => name === typed))
  if (unknown) throw new Error(`There is no measure called "${unknown}".`)
  // npm runs a script in the package's root, and says in INIT_CWD where it was itself run.
  const jsonFile = values.json && resolve(process.env.INIT_CWD ?? "", values.json)
  if (jsonFile) accessSync(dirname(jsonFile), constants.W_OK)
  return {
    help: values.help ?? false,
    quick: values.quick ?? false,
    jsonFile,
    measures: MEASURES.filter(({ name }) => positionals.length === 0 || positionals.includes(name)),
  }
}
