import { join } from "node:path"
import { openDatabase } from "@crosstalk/relay"
import type { TestProject } from "vitest/node"
import { CHECKOUT } from "./machine.ts"
import { removeScratch, scratchFolder } from "./scratch.ts"

declare module "vitest" {
  interface ProvidedContext {
    /** A migrated embedded database to copy, which is quicker than making one. */
    embeddedTemplate: string
  }
}

export default async function setup(project: TestProject): Promise<() => void> {
  const dataDir = scratchFolder("template")
  await (await openDatabase({ databaseUrl: undefined, dataDir }, join(CHECKOUT, "migrations"))).close()
  project.provide("embeddedTemplate", dataDir)
  return removeScratch
}
