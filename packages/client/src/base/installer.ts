import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { type Hash, type Hello, hashOf, INSTALLER } from "@crosstalk/protocol"
import { compareVersions, VERSION } from "./version.ts"

/** What a relay says of the package that it serves. */
export type ServedPackage = Pick<Hello, "release" | "installer">

/** The hash is of the installer in `dist`, on this machine. The relay's word only says whether a download will match it. */
export function vouchedInstaller(dist: string | undefined, served: ServedPackage): Hash | undefined {
  const path = dist && join(dist, INSTALLER)
  const own = path && existsSync(path) ? hashOf(readFileSync(path, "utf8")) : undefined
  return own === served.installer ? own : undefined
}

export function isNewerThanOurs({ release }: ServedPackage): boolean {
  return release !== undefined && compareVersions(release, VERSION) > 0
}
