/** What each host's plugin was installed from. Every command reads this, so it imports nothing heavy. */
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { homePath, PLUGIN_FOLDERS } from "@crosstalk/client/home"
import { compareVersions, VERSION } from "@crosstalk/client/version"
import { stampOf } from "./stamp.ts"

export interface Installed {
  version: string
  /** The package's folder of plugin files, and its stamp at the time. */
  bundle: string
  stamp: string | undefined
  /** As they were at the install. A refresh may run in a project that has its own. */
  node: string
  searchPath: string
}

/** One for each host, with the builds of its plugin. */
export function pluginFolders(home: string): string[] {
  return PLUGIN_FOLDERS.map((name) => homePath(home, name))
}

export function recordIn(root: string): string {
  return join(root, "installed.json")
}

/** Undefined if the record is damaged, or if there is none: 0.1.0 wrote none. */
export function installedIn(root: string): Installed | undefined {
  try {
    const record = JSON.parse(readFileSync(recordIn(root), "utf8"))
    const isWhole = ["version", "bundle", "node", "searchPath"].every((name) => typeof record[name] === "string")
    return isWhole ? record : undefined
  } catch {
    return undefined
  }
}

/**
 * Whether this program, whose plugin files are in `bundle`, should replace the plugin in `root`. Of two packages on one
 * machine the newer wins, so that they do not take turns.
 */
export function isOutdated(root: string, bundle: string): boolean {
  if (!existsSync(root)) return false
  const installed = installedIn(root)
  if (!installed) return true
  if (installed.bundle === bundle) return installed.stamp !== stampOf(bundle) || !existsSync(installed.node)
  const order = compareToOwn(installed.version)
  return order < 0 || (order === 0 && !existsSync(installed.bundle))
}

/** Above zero if `version` is newer than this program. */
export function compareToOwn(version: string): number {
  return compareVersions(version, VERSION)
}
