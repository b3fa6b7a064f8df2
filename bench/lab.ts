import { createDatabase, type Postgres, postgresBinaries, startPostgres } from "@crosstalk/test/postgres"
import { openStage, type Stage } from "./stage.ts"

export type DatabaseName = "embedded" | "PostgreSQL"

/** The servers that measures share, each started when first needed. */
export class Lab {
  readonly postgresBinaries = postgresBinaries()
  readonly databases: DatabaseName[] = this.postgresBinaries ? ["embedded", "PostgreSQL"] : ["embedded"]
  /** For the end of the report. */
  readonly notes = new Set<string>()
  readonly #stages = new Map<DatabaseName, Stage>()
  #postgres: Postgres | undefined

  /** The settings of a relay on a new, empty database. */
  async relayEnv(database: DatabaseName): Promise<Record<string, string>> {
    const env = { CROSSTALK_SENDS_PER_MINUTE: "0" }
    if (database === "embedded" || !this.postgresBinaries) return env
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
}
