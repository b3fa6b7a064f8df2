import { execFile } from "node:child_process"
import { cp, rm } from "node:fs/promises"
import { join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { promisify } from "node:util"
import { openDatabase } from "@crosstalk/relay"
import { BUILT, CHECKOUT, Machine, type RelayProcess, stop } from "../support/machine.ts"
import { freePort } from "../support/ports.ts"
import { type Postgres, postgresBinaries, startPostgres } from "../support/postgres.ts"
import { scratchFolder } from "../support/scratch.ts"
import { Balancer } from "./balancer.ts"
import { nth } from "./dice.ts"

export type DatabaseKind = "postgres" | "embedded"

/** Two replicas on a PostgreSQL of their own, or one relay on the embedded database, behind a balancer. */
export class Cluster {
  readonly #ports: number[] = []
  readonly balancer = new Balancer(this.#ports)
  readonly #dataDir = scratchFolder("data")
  readonly #relays: RelayProcess[] = []
  #postgres: Postgres | undefined
  #url = ""
  /** A relay cannot start without its database, so servers die and return one at a time. */
  #restarting: Promise<void> = Promise.resolve()

  /** Gives the admin's link. `firstCommand` runs each relay until it is first killed. */
  async start(kind: DatabaseKind, firstCommand = BUILT): Promise<string> {
    if (kind === "postgres") {
      const binaries = postgresBinaries()
      if (!binaries) throw new Error("PostgreSQL is not installed (no initdb).")
      this.#postgres = await startPostgres(binaries)
    }
    this.#url = await this.balancer.listen()
    for (let replica = 0; replica < (this.#postgres ? 2 : 1); replica++) {
      this.#ports.push(await freePort())
      await this.#startRelay(replica, firstCommand)
    }
    return this.#relays.at(-1)?.link ?? ""
  }

  killRelay(which: number, downMs: number): Promise<void> {
    const replica = which % this.#ports.length
    return this.#inTurn(async () => {
      await stop(nth(this.#relays, replica).process)
      await pause(downMs)
      await this.#startRelay(replica, BUILT)
    })
  }

  killPostgres(downMs: number): Promise<void> {
    return this.#inTurn(async () => {
      await this.#postgres?.kill()
      await pause(downMs)
      await this.#postgres?.start()
    })
  }

  /** Copies the database by its own means, and gives the function that puts that copy back. */
  async snapshot(): Promise<(underRunningRelays: boolean) => Promise<void>> {
    const copy = join(scratchFolder("snapshot"), "copy")
    const url = this.#databaseUrl
    if (url) {
      await postgresTool("pg_dump", "--format=custom", "--file", copy, url)
      const putBack = () => postgresTool("pg_restore", "--clean", "--single-transaction", "--dbname", url, copy)
      // With relays running, it can lose a deadlock to one of their queries.
      return (underRunningRelays) => (underRunningRelays ? putBack().catch(putBack) : this.#whileStopped(putBack))
    }
    await this.#whileStopped(() => cp(this.#dataDir, copy, { recursive: true }))
    return () =>
      this.#whileStopped(async () => {
        await rm(this.#dataDir, { recursive: true })
        await cp(copy, this.#dataDir, { recursive: true })
      })
  }

  /** Deletes the database, and restores a file that `admin backup` wrote. */
  restore(backup: string): Promise<void> {
    const url = this.#databaseUrl
    const drop = "drop schema if exists drizzle cascade; drop schema public cascade; create schema public"
    const empty = () => (url ? postgresTool("psql", "--command", drop, url) : rm(this.#dataDir, { recursive: true }))
    return this.#whileStopped(empty, ["relay", "--restore", backup])
  }

  /** Kills the relays, and gives the value of a query on what they leave in the database. */
  async finalQuery(sql: string): Promise<unknown> {
    await this.#stopRelays()
    const settings = { databaseUrl: this.#databaseUrl, dataDir: this.#dataDir }
    const database = await openDatabase(settings, join(CHECKOUT, "migrations"))
    return database
      .prepare(sql)()
      .finally(() => database.close())
  }

  async close(): Promise<void> {
    await this.#restarting.catch(() => {})
    this.balancer.close()
    await this.#postgres?.stop()
  }

  get #databaseUrl(): string | undefined {
    return this.#postgres && `${this.#postgres.url}/postgres`
  }

  #inTurn(restart: () => Promise<void>): Promise<void> {
    this.#restarting = this.#restarting.then(() => {
      const ended = this.#relays.find(({ process }) => process.exitCode !== null)
      if (ended) throw new Error(`A relay ended by itself: ${ended.output()}`)
      return restart()
    })
    return this.#restarting
  }

  async #stopRelays(): Promise<void> {
    for (const { process, output } of this.#relays) {
      if (process.exitCode !== null) throw new Error(`A relay ended by itself: ${output()}`)
      await stop(process)
    }
  }

  async #whileStopped(work: () => Promise<unknown>, firstArgs?: string[]): Promise<void> {
    await this.#stopRelays()
    await work()
    for (const replica of this.#ports.keys())
      await this.#startRelay(replica, BUILT, replica === 0 ? firstArgs : undefined)
  }

  async #startRelay(replica: number, command: string[], args?: string[]): Promise<void> {
    this.#relays[replica] = await new Machine(command, CHECKOUT).relay(
      {
        CROSSTALK_PORT: String(this.#ports[replica]),
        CROSSTALK_PUBLIC_URL: this.#url,
        CROSSTALK_DATA_DIR: this.#dataDir,
        CROSSTALK_SENDS_PER_MINUTE: "0",
        DATABASE_URL: this.#databaseUrl ?? "",
      },
      args,
    )
  }
}

async function postgresTool(name: string, ...args: string[]): Promise<void> {
  await promisify(execFile)(join(postgresBinaries() ?? "", name), args, { env: {} })
}
