/** The real relay, on a database that says "stored" first and commits later. The checker must catch it. */
import { join } from "node:path"
import { type Database, openDatabase, relaySettings, startRelay } from "@crosstalk/relay"
import { CHECKOUT } from "../support/machine.ts"

const COMMIT_AFTER_MS = 60_000

const settings = relaySettings({})
const database = await openDatabase(settings, join(CHECKOUT, "migrations"))
let position = 0

const prepare: Database["prepare"] = (sql) => {
  const statement = database.prepare(sql)
  if (!sql.includes("insert into messages")) return statement
  return async (marks, envelopes, ...rest) => {
    setTimeout(() => statement(marks, envelopes, ...rest), COMMIT_AFTER_MS)
    return JSON.parse(envelopes).map(() => ({
      verdict: "stored",
      position: ++position,
      strangers: null,
      rules: null,
    }))
  }
}

const { publicUrl, adminLink } = await startRelay({ ...database, prepare }, settings, { log: process.stderr })
console.log(`running at ${publicUrl} join "${adminLink}"`)
