import { cpSync } from "node:fs"
import { Machine, stop } from "@crosstalk/test/machine"
import { freePort } from "@crosstalk/test/ports"
import { createDatabase, type Postgres, postgresBinaries, startPostgres } from "@crosstalk/test/postgres"
import { scratchFolder } from "@crosstalk/test/scratch"
import { delayLine } from "./delay-line.ts"
import { CURRENT, type Release } from "./release.ts"
import { openStage, type Stage } from "./stage.ts"

export type DatabaseName = "embedded" | "PostgreSQL"

/** To a `distantStage`'s relay and back: about the width of a continent. */
export const ROUND_TRIP_MS = 50

/** The servers that measures share, each started when first needed. */
export class Lab {
  readonly postgresBinaries = postgresBinaries()
  readonly databases: DatabaseName[]
  /** This one, and then the older one that it is compared with, if any. */
  readonly releases: Release[]
  /** For the end of the report. */
  readonly notes = new Set<string>()
  readonly #stages = new Map<string, Stage>()
  readonly #templates = new Map<Release, string>()
  #postgres: Postgres | undefined

  constructor(only: DatabaseName | undefined, older: Release | undefined) {
    this.releases = older ? [CURRENT, older] : [CURRENT]
    this.databases = this.postgresBinaries ? (only ? [only] : ["embedded", "PostgreSQL"]) : ["embedded"]
  }

  /** The settings of a relay on a new, empty database. */
  async relayEnv(database: DatabaseName, release = CURRENT): Promise<Record<string, string>> {
    const env = { CROSSTALK_SENDS_PER_MINUTE: "0" }
    if (database === "embedded" || !this.postgresBinaries)
      return { ...env, CROSSTALK_DATA_DIR: await this.#emptyDataDir(release) }
    this.#postgres ??= await startPostgres(this.postgresBinaries)
    return { ...env, DATABASE_URL: await createDatabase(this.#postgres.url) }
  }

  /** The processes that work for a relay, apart from its own. */
  databasePids(database: DatabaseName): number[] {
    return database === "PostgreSQL" && this.#postgres ? [this.#postgres.pid()] : []
  }

  async freshStage(database: DatabaseName, release = CURRENT): Promise<Stage> {
    return openStage(await this.relayEnv(database, release), release, this.databasePids(database))
  }

  async distantStage(database: DatabaseName, release = CURRENT): Promise<Stage> {
    const port = await freePort()
    const address = { CROSSTALK_PORT: `${port}`, CROSSTALK_PUBLIC_URL: await delayLine(port, ROUND_TRIP_MS) }
    return openStage({ ...(await this.relayEnv(database, release)), ...address }, release, this.databasePids(database))
  }

  async sharedStage(database: DatabaseName, release = CURRENT): Promise<Stage> {
    const key = `${database} ${this.releases.indexOf(release)}`
    const stage = this.#stages.get(key) ?? (await this.freshStage(database, release))
    this.#stages.set(key, stage)
    return stage
  }

  async close(): Promise<void> {
    await this.#postgres?.stop()
  }

  /** A copy, which saves a first start. */
  async #emptyDataDir(release: Release): Promise<string> {
    let template = this.#templates.get(release)
    if (!template) {
      template = scratchFolder("template")
      await stop((await new Machine(release.command).relay({ CROSSTALK_DATA_DIR: template })).process, "SIGTERM")
      this.#templates.set(release, template)
    }
    const copy = scratchFolder("data")
    cpSync(template, copy, { recursive: true })
    return copy
  }
}
