import { type Column, type Placeholder, type SQL, sql } from "drizzle-orm"
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core"

/** The query builder, or a transaction of it. */
export type Orm = PgDatabase<PgQueryResultHKT>

/** Takes text or bytes, and gives one JSON value or bytes: the shapes on which both drivers agree. */
export type Statement = (...params: (string | Buffer)[]) => Promise<unknown>

/** LISTEN and NOTIFY. */
export interface Channel {
  notify(payload: string): Promise<unknown>
  /** `onListening` runs again after each reconnection. Returns the function that stops it. */
  listen(onPayload: (payload: string) => void, onListening: () => void): Promise<() => Promise<void>>
}

export interface Database {
  /** Absent where there can be no other replica. */
  channel?: Channel
  orm: Orm
  /** Whether this process is the only one that can be using the database. */
  exclusive: boolean
  /** For the hot path: parsed and planned once. A parameter that holds JSON is written `$1::text::json`. */
  prepare(sql: string): Statement
  /** Describes the lack of disk space for new mail, if any. Only the embedded database can tell. */
  shortage?(): string | undefined
  /** Gives the space of deleted mail back to the disk, if the disk is short. */
  reclaim?(): Promise<void>
  close(): Promise<void>
}

/**
 * Every query of the relay has an index. Without these settings, a plan cached while a table was nearly empty would
 * keep scanning the whole table through a burst of mail.
 */
export const PLANNER_SETTINGS = { enable_seqscan: "off", jit: "off" }

/** Like `inArray`, with one parameter however long the list. The values are ids, which need no quoting: give a placeholder `ids.join()`. */
export function anyOf(column: Column, ids: readonly string[] | Placeholder): SQL {
  return sql`${column} = any(string_to_array(${"join" in ids ? ids.join() : ids}, ','))`
}

/** Caches a hot query as a prepared statement. Building and planning it would take longer than running it. */
export function prepared<Query>(build: (orm: Orm) => { prepare(name: string): Query }): (orm: Orm) => Query {
  const built = new WeakMap<Orm, Query>()
  return (orm) => {
    // The drivers cache by a query's text. Any name turns the caching on.
    const query = built.get(orm) ?? build(orm).prepare("kept")
    built.set(orm, query)
    return query
  }
}

/** The rows of a raw `execute`, which the two drivers give in different shapes. */
export function rowsOf<Row>(result: unknown): Row[] {
  return Array.isArray(result) ? result : (result as { rows: Row[] }).rows
}
