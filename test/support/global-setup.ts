import { join } from "node:path"
import { openDatabase } from "@crosstalk/relay"
import type { TestProject } from "vitest/node"
import { CHECKOUT } from "./machine.ts"
import { postgresBinaries, startPostgres } from "./postgres.ts"
import { removeScratch, scratchFolder } from "./scratch.ts"

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string | undefined
    /** A migrated embedded database to copy, since making one takes seconds. */
    embeddedTemplate: string
    /** For npm alone, which needs the machine's registry settings. */
    npmEnv: NodeJS.ProcessEnv
  }
}

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const binaries = postgresBinaries()
  const missing = "PostgreSQL is not installed (no initdb), so the relay's tests run on the embedded database alone."
  if (!binaries) console.warn(`\n${missing}\n`)
  const server = binaries ? await startPostgres(binaries) : undefined
  project.provide("postgresUrl", server?.url)
  project.provide("npmEnv", { ...process.env })
  const dataDir = scratchFolder("template")
  await (await openDatabase({ databaseUrl: undefined, dataDir }, join(CHECKOUT, "migrations"))).close()
  project.provide("embeddedTemplate", dataDir)
  return async () => {
    await server?.stop()
    removeScratch()
  }
}
