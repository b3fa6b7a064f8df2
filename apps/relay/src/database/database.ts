import { type Column, type Placeholder, type SQL, sql } from "drizzle-orm"
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core"

/** The query builder, or a transaction of it. */
export type Orm = PgDatabase<PgQueryResultHKT>

/** Takes text and gives one JSON value, the one shape on which both drivers agree. */
export type Statement = (...params: string[]) => Promise<unknown>

/** LISTEN and NOTIFY. */
export interface Channel {
  notify(payload: string): Promise<unknown>
  /** `onListening` runs again after each reconnection. Gives the function that stops it. */
  listen(onPayload: (payload: string) => void, onListening: () => void): Promise<() => Promise<void>>
}

export interface Database {
  /** Absent where there can be no other replica. */
  channel?: Channel
  orm: Orm
  /** Whether this process is the only one that can be using it. */
  exclusive: boolean
  /** For the hot path: parsed and planned once. A parameter that holds JSON is written `$1::text::json`. */
  prepare(sql: string): Statement
  /** Says why there is no room for new mail, if so. Absent where the disk is another server's. */
  shortage?(): string | undefined
  close(): Promise<void>
}

/**
 * Every query here has an index. Without these, a plan made while a table was
 * nearly empty would keep scanning all of it through a burst of mail.
 */
export const PLANNER_SETTINGS = { enable_seqscan: "off", jit: "off" }

/** Like `inArray`, with one parameter however long the list. The values are ids, which need no quoting: give a placeholder `ids.join()`. */
export function anyOf(column: Column, ids: readonly string[] | Placeholder): SQL {
  return sql`${column} = any(string_to_array(${"join" in ids ? ids.join() : ids}, ','))`
}

/** For a query that every send, read or connection makes. Building and planning it would take longer than running it. */
export function prepared<Query>(build: (orm: Orm) => { prepare(name: string): Query }): (orm: Orm) => Query {
  const built = new WeakMap<Orm, Query>()
  return (orm) => {
    // The drivers go by a query's text, and take the name only as a wish to have it kept.
    const query = built.get(orm) ?? build(orm).prepare("kept")
    built.set(orm, query)
    return query
  }
}

/** The rows of a raw `execute`, which the two drivers give in different shapes. */
export function rowsOf<Row>(result: unknown): Row[] {
  return Array.isArray(result) ? result : (result as { rows: Row[] }).rows
}
