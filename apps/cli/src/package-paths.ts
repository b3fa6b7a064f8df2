import { realpathSync } from "node:fs"
import { dirname, join } from "node:path"
import { findProgram, shellWord } from "@crosstalk/client/platform"

const script = realpathSync(process.argv[1] as string)

export const DIST = dirname(script)
export const PACKAGE_ROOT = dirname(DIST)
export const MIGRATIONS = join(DIST, "migrations")
export const INBOX_PAGE = join(DIST, "inbox")
export const PLUGIN_FILES = join(DIST, "plugin")

/** How to run this program from the user's shell. In a checkout it is not on the PATH. */
export function ownCommand(searchPath: string): string {
  const found = findProgram("crosstalk", searchPath)
  const isUs =
    found && (realpathSync(found) === script || join(dirname(found), "node_modules") === dirname(PACKAGE_ROOT))
  return isUs ? "crosstalk" : `node ${shellWord(script)}`
}
