import { existsSync, realpathSync } from "node:fs"
import { sep } from "node:path"
import { checkoutOf } from "@crosstalk/client/checkouts"
import type { HostLine } from "./stdio.ts"

/** Some hosts start their servers in a folder of their own, and name the project only as a root. */
export async function projectFolder(line: HostLine, startedIn: string): Promise<string> {
  const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path) + sep
  // A host need not offer roots.
  const roots = (await line.roots().catch(() => [])).filter((root) => existsSync(root))
  if (roots.some((root) => real(startedIn).startsWith(real(root)))) return startedIn
  return roots.find(checkoutOf) ?? roots[0] ?? startedIn
}
