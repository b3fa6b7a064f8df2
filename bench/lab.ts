import { cpSync } from "node:fs"
import { Machine, stop } from "@crosstalk/test/machine"
import { createDatabase, type Postgres, postgresBinaries, startPostgres } from "@crosstalk/test/postgres"
import { scratchFolder } from "@crosstalk/test/scratch"
import { openStage, type Stage } from "./stage.ts"

export type DatabaseName = "embedded" | "PostgreSQL"

/** The servers that measures share, each started when first needed. */
export class Lab {
  readonly postgresBinaries = postgresBinaries()
  readonly databases: DatabaseName[]
  /** For the end of the report. */
  readonly notes = new Set<string>()
  readonly #stages = new Map<DatabaseName, Stage>()
  #postgres: Postgres | undefined
  #template: string | undefined

  constructor(only: DatabaseName | undefined) {
    this.databases = this.postgresBinaries ? (only ? [only] : ["embedded", "PostgreSQL"]) : ["embedded"]
  }

  /** The settings of a relay on a new, empty database. */
  async relayEnv(database: DatabaseName): Promise<Record<string, string>> {
    const env = { CROSSTALK_SENDS_PER_MINUTE: "0" }
    if (database === "embedded" || !this.postgresBinaries)
      return { ...env, CROSSTALK_DATA_DIR: await this.#emptyDataDir() }
    this.#postgres ??= await startPostgres(this.postgresBinaries)
    return { ...env, DATABASE_URL: await createDatabase(this.#postgres.url) }
  }

  /** The processes that work for a relay, apart from its own. */
  databasePids(database: DatabaseName): number[] {
    return database === "PostgreSQL" && this.#postgres ? [this.#postgres.pid()] : []
  }

  async freshStage(database: DatabaseName): Promise<Stage> {
    return openStage(await this.relayEnv(database))
  }

  async sharedStage(database: DatabaseName): Promise<Stage> {
    const stage = this.#stages.get(database) ?? (await this.freshStage(database))
    this.#stages.set(database, stage)
    return stage
  }

  async close(): Promise<void> {
    await this.#postgres?.stop()
  }

  /** A copy, since making one takes seconds. */
  async #emptyDataDir(): Promise<string> {
    if (!this.#template) {
      this.#template = scratchFolder("template")
      await stop((await new Machine().relay({ CROSSTALK_DATA_DIR: this.#template })).process, "SIGTERM")
    }
    const copy = scratchFolder("data")
    cpSync(this.#template, copy, { recursive: true })
    return copy
  }
}
