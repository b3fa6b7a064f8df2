import { badInput } from "@crosstalk/protocol"
import { drizzle } from "drizzle-orm/postgres-js"
import { migrate } from "drizzle-orm/postgres-js/migrator"
import postgres from "postgres"
import { describeFailure } from "../failure.ts"
import { type Database, PLANNER_SETTINGS } from "./database.ts"

const CHANNEL = "crosstalk"
const MIGRATION_LOCK = 7117_0001

export async function openPostgres(url: string, migrationsFolder: string): Promise<Database> {
  try {
    await migrateAlone(url, migrationsFolder)
  } catch (error) {
    throw badInput(`Cannot use the database in DATABASE_URL: ${describeFailure(error)}`)
  }
  const client = postgres(url, {
    connection: PLANNER_SETTINGS,
    connect_timeout: 5,
    backoff: (attempts) => Math.min(1, attempts / 10),
    onnotice: () => {},
  })
  return {
    orm: drizzle(client, { casing: "snake_case" }),
    exclusive: false,
    channel: {
      notify: (payload) => client.notify(CHANNEL, payload),
      listen: async (onPayload, onListening) => (await client.listen(CHANNEL, onPayload, onListening)).unlisten,
    },
    prepare:
      (sql) =>
      async (...params) => {
        const [row] = await client.unsafe(sql, params, { prepare: true }).values()
        return row?.[0]
      },
    close: () => client.end({ timeout: 5 }),
  }
}

/** Drizzle's migrator takes no lock. This advisory lock is released with the connection, even after a crash. */
async function migrateAlone(url: string, migrationsFolder: string): Promise<void> {
  const client = postgres(url, { max: 1, onnotice: () => {} })
  try {
    await client`select pg_advisory_lock(${MIGRATION_LOCK})`
    await migrate(drizzle(client), { migrationsFolder })
  } finally {
    await client.end()
  }
}
