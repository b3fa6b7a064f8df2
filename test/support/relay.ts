import { cpSync } from "node:fs"

import { join } from "node:path"
import { type Database, openDatabase, type Relay, relaySettings, startRelay } from "@crosstalk/relay"
import { afterAll, beforeAll, describe, inject, onTestFinished } from "vitest"
import { CHECKOUT } from "./machine.ts"
import { Person } from "./person.ts"
import { createDatabase } from "./postgres.ts"
import { scratchFolder } from "./scratch.ts"
import { Wire } from "./wire.ts"

export interface TestRelayOptions {
  heartbeatMs?: number
  upkeepMs?: number
  loginWithinMs?: number
  newAdmin?: boolean
  env?: Record<string, string>
  sendsPerMinute?: number
  unreadQuota?: { messages: number; bytes: number }
}

const TABLES = "select string_agg(quote_ident(tablename), ',') from pg_tables where schemaname = 'public'"

/** A real relay behind a wire that tests can tamper with, on a clock that they can move. */
export class TestRelay {
  readonly wire = new Wire()
  readonly database: Database
  log = ""
  adminLink = ""
  #skewMs = 0
  #relay: Relay | undefined
  readonly options: TestRelayOptions

  constructor(database: Database, options: TestRelayOptions) {
    this.database = database
    this.options = options
  }

  async start(): Promise<void> {
    const { env, sendsPerMinute = 0, ...options } = this.options
    const settings = relaySettings(
      { port: "0", publicUrl: this.wire.url },
      { CROSSTALK_SENDS_PER_MINUTE: String(sendsPerMinute), ...env },
    )
    const write = (line: string): void => {
      this.log += line
    }
    this.#relay = await startRelay(this.database, settings, {
      ...options,
      now: () => new Date(Date.now() + this.#skewMs),
      log: { write },
    })
    this.adminLink = this.#relay.adminLink ?? ""
    this.wire.target = `http://127.0.0.1:${this.#relay.port}`
    this.wire.down = false
  }

  async stop(): Promise<void> {
    this.wire.down = true
    await this.#relay?.close()
    this.wire.cut()
    this.#relay = undefined
  }

  passTime(ms: number): void {
    this.#skewMs += ms
  }

  /** The first is the admin, and has invited the others. */
  async paired<Name extends string>(first: Name, ...others: Name[]): Promise<Record<Name, Person>> {
    const admin = await Person.join(this.adminLink, first)
    const people = [[first, admin] as const]
    for (const name of others) people.push([name, await Person.join(await admin.invite(), name)])
    for (const _round of ["share keys", "fetch them"]) {
      for (const [, { parts }] of people) await parts.connection.connect().then(parts.contacts.sync)
    }
    return Object.fromEntries(people) as Record<Name, Person>
  }

  async query(sql: string): Promise<unknown> {
    return this.database.prepare(`with result as (${sql}) select json_agg(result) from result`)()
  }

  async empty(): Promise<void> {
    const truncate = this.database.prepare(`do $$ begin execute 'truncate ' || (${TABLES}); end $$`)
    // A query for a client of the last relay may still be running, and can deadlock with this.
    await truncate().catch((error) => (error.code === "40P01" ? this.empty() : Promise.reject(error)))
  }

  /** Another relay on the same database, with an address of its own. */
  async replica(): Promise<TestRelay> {
    return new TestRelay(this.database, this.options).open()
  }

  async open(): Promise<this> {
    await this.wire.start()
    await this.start()
    onTestFinished(() => this.stop().then(() => this.wire.close()))
    return this
  }

  /** Every row of every table. */
  async dump(): Promise<string> {
    const tables = (await this.database.prepare(`select to_json((${TABLES}))`)()) as string
    return JSON.stringify(await Promise.all(tables.split(",").map((table) => this.query(`select * from ${table}`))))
  }
}

/** The setting for a relay that need not make and migrate its embedded database. */
export function readyDatabase(): { CROSSTALK_DATA_DIR: string } {
  const dataDir = scratchFolder("data")
  cpSync(inject("embeddedTemplate"), dataDir, { recursive: true })
  return { CROSSTALK_DATA_DIR: dataDir }
}

/** Declares the tests once for each database. Each test starts a relay of its own on empty tables. */
export function onEachDatabase(
  declare: (newRelay: (options?: TestRelayOptions) => Promise<TestRelay>) => void,
  kinds = ["embedded", "PostgreSQL"],
): void {
  const postgresUrl = inject("postgresUrl")
  for (const kind of kinds) {
    describe.skipIf(kind === "PostgreSQL" && !postgresUrl)(`on ${kind}`, () => {
      let database: Database
      beforeAll(async () => {
        const databaseUrl = kind === "PostgreSQL" && postgresUrl ? await createDatabase(postgresUrl) : undefined
        const dataDir = databaseUrl ? scratchFolder("data") : readyDatabase().CROSSTALK_DATA_DIR
        database = await openDatabase({ databaseUrl, dataDir }, join(CHECKOUT, "migrations"))
      })
      afterAll(() => database.close())

      declare(async (options = {}) => {
        const relay = new TestRelay(database, options)
        await relay.empty()
        return relay.open()
      })
    })
  }
}
