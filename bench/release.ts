import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { CHECKOUT } from "@crosstalk/test/machine"

/** A built crosstalk. */
export interface Release {
  folder: string
  version: string
  command: string[]
}

export function versionOf(folder: string): string {
  return (JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { version: string }).version
}

/** From a checkout or an installed package. */
export function releaseIn(folder: string): Release {
  const program = join(folder, "dist", "crosstalk.js")
  if (!existsSync(program)) throw new Error(`${folder} holds no built crosstalk: ${program} is missing.`)
  return { folder, version: versionOf(folder), command: [process.execPath, program] }
}

export const CURRENT = releaseIn(CHECKOUT)
