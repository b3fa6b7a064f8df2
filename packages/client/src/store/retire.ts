import { existsSync, renameSync, rmSync } from "node:fs"
import { basename, join } from "node:path"
import { makePrivateFolder } from "./files.ts"
import { identityPaths, retiredPath } from "./home.ts"

/** Makes way for a new identity. Gives the folder into which the old one was moved, unless it is purged. */
export function retireHome(home: string, purge: boolean): string | undefined {
  const kept = retiredPath(home, Date.now())
  makePrivateFolder(kept)
  for (const path of identityPaths(home)) if (existsSync(path)) renameSync(path, join(kept, basename(path)))
  if (!purge) return kept
  rmSync(kept, { recursive: true })
  return undefined
}
