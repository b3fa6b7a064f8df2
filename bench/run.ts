import { createDatabase, type Postgres } from "@crosstalk/test/postgres"
import type { Measure } from "./measure.ts"
import type { Result } from "./report.ts"
import { openStage, type Stage } from "./stage.ts"

/** Takes each measure on one database straight after the other, so that a busy minute slows both. */
export async function runMeasures(
  measures: Measure[],
  postgres: Postgres | undefined,
  quick: boolean,
): Promise<Result[]> {
  console.error("Starting the relays and pairing two people")
  const shared = await openStages(postgres)

  const results: Result[] = []
  for (const { name, usesDatabase, startsEmpty, run } of measures) {
    console.error(`Measuring ${name}`)
    const stages = startsEmpty ? await openStages(postgres) : shared
    for (const [database, stage] of usesDatabase ? stages : stages.slice(0, 1)) {
      const figures = await run(stage, quick)
      results.push(...figures.map((figure) => ({ measure: name, ...(usesDatabase && { database }), ...figure })))
    }
  }
  return results
}

async function openStages(postgres: Postgres | undefined): Promise<[string, Stage][]> {
  const stages: [string, Stage][] = [["embedded", await openStage()]]
  if (postgres) stages.push(["PostgreSQL", await openStage(await createDatabase(postgres.url))])
  return stages
}
