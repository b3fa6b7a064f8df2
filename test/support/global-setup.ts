import type { TestProject } from "vitest/node"
import { postgresBinaries, startPostgres } from "./postgres.ts"

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string | undefined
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
  return async () => server?.stop()
}
