import { setTimeout as pause } from "node:timers/promises"
import { SECOND_MS } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import type { Orm } from "./database/database.ts"
import type { ReportFailure } from "./failure.ts"

const PATIENCE_MS = 2 * SECOND_MS

/**
 * Returns a check that says what is wrong with the database, if anything. Checks share one query until it ends: a
 * second query could get a new connection, and hide that the old ones are silent.
 */
export function databaseCheck(orm: Orm, reportFailure: ReportFailure): () => Promise<string | undefined> {
  let underWay: Promise<string | undefined> | undefined
  const check = (): Promise<string | undefined> => {
    const answered = orm
      .execute(sql`select 1`)
      .then(() => undefined)
      .catch((error: unknown) => {
        reportFailure(error)
        return "the database is unreachable"
      })
      .finally(() => {
        underWay = undefined
      })
    return Promise.race([answered, pause(PATIENCE_MS, "the database does not answer", { ref: false })])
  }
  return () => {
    underWay ??= check()
    return underWay
  }
}
