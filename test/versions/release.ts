import { execFile } from "node:child_process"
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { CHECKOUT } from "../support/machine.ts"
import { installerEnv } from "../support/npm.ts"
import { git, scratchFolder } from "../support/scratch.ts"

const run = promisify(execFile)
const CACHE = join(CHECKOUT, "node_modules", ".cache", "releases")

/** Builds a past commit with its own lockfile, once. Gives the command that runs it. A shallow clone fails here. */
export async function buildRelease(commit: string): Promise<string[]> {
  const cached = join(CACHE, commit)
  if (!existsSync(cached)) {
    const source = scratchFolder("source")
    git(CHECKOUT, "archive", "--output", join(source, "source.tar"), commit)
    await run("tar", ["-xf", "source.tar"], { cwd: source })
    await run(process.execPath, ["scripts/build.js"], { cwd: source, env: installerEnv() })

    mkdirSync(CACHE, { recursive: true })
    const draft = mkdtempSync(`${cached}-`)
    for (const name of ["dist", "package.json"]) cpSync(join(source, name), join(draft, name), { recursive: true })
    renameSync(draft, cached)
  }
  return [process.execPath, join(cached, "dist", "crosstalk.js")]
}
