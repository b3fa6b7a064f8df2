import { SECOND_MS } from "@crosstalk/protocol"
import { drizzle } from "drizzle-orm/postgres-js"
import postgres, { type Sql } from "postgres"
import { type Channel, type Database, type Orm, PLANNER_SETTINGS } from "./database.ts"
import { migrate } from "./migrations.ts"
import { polledChannel } from "./polled-channel.ts"
import { PostgresSockets } from "./postgres-sockets.ts"

const CHANNEL = "crosstalk"
/** A query that takes this long is cancelled. If the cancel goes unanswered for half as long, the server is silent. */
const QUERY_TIMEOUT_MS = 10 * SECOND_MS

export async function openPostgres(
  url: string,
  migrationsFolder: string,
  queryTimeoutMs = QUERY_TIMEOUT_MS,
): Promise<Database> {
  const { pooled } = await prepareDatabase(url, migrationsFolder)
  const sockets = new PostgresSockets()
  const timeout = queryTimeoutMs / SECOND_MS
  const client = postgres(url, {
    // Behind a pooler, no setting or prepared statement outlasts a transaction. With no cached plans, none goes stale.
    ...(pooled ? { prepare: false } : { connection: PLANNER_SETTINGS }),
    socket: sockets.connect,
    connect_timeout: 5,
    query_timeout: timeout,
    cancel_timeout: timeout / 2,
    // LISTEN sends no query that could time out.
    keep_alive: 10,
    backoff: (attempts) => Math.min(1, attempts / 10),
    onnotice: () => {},
    // After a failover every connection is silent, and finding that out one at a time would take minutes.
    onclose(_id, error) {
      if ((error?.cause as { code?: string } | undefined)?.code === "CANCEL_UNANSWERED") sockets.destroyAll()
    },
  })
  return {
    orm: withIdleLimit(drizzle(client, { casing: "snake_case" }), 2 * queryTimeoutMs),
    exclusive: false,
    channel: pooled ? polledChannel(client) : notifyChannel(client),
    prepare:
      (sql) =>
      async (...params) => {
        const [row] = await client.unsafe(sql, params, { prepare: true }).values()
        return row?.[0]
      },
    close: () => client.end({ timeout: 1 }).finally(() => sockets.destroyAll()),
  }
}

/** On a connection of its own, with no time limit: a migration may be long, or wait for another replica's. */
async function prepareDatabase(url: string, migrationsFolder: string): Promise<{ pooled: boolean }> {
  const client = postgres(url, { max: 1, prepare: false, onnotice: () => {} })
  try {
    await migrate(drizzle(client), migrationsFolder)
    // A pooler greets its client with a process id of its own invention.
    const backend = await client`select pg_backend_pid() as pid`
    return { pooled: backend[0]?.pid !== backend.state.pid }
  } finally {
    await client.end({ timeout: 1 })
  }
}

/** The server does not know that a silent connection was given up, and would keep its transaction's locks for hours. */
function withIdleLimit(orm: Orm, limitMs: number): Orm {
  const transaction = orm.transaction.bind(orm)
  orm.transaction = (work, config) =>
    transaction(async (tx) => {
      await tx.execute(`set local idle_in_transaction_session_timeout = ${limitMs}`)
      return work(tx)
    }, config)
  return orm
}

function notifyChannel(client: Sql): Channel {
  return {
    notify: (payload) => client.notify(CHANNEL, payload),
    listen: async (onPayload, onListening) => (await client.listen(CHANNEL, onPayload, onListening)).unlisten,
  }
}
