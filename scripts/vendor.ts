import { cpSync, existsSync, readFileSync, realpathSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"

/** Maps, types, C sources, other runtimes' builds, and PostgreSQL extensions that the relay does not load. */
const UNUSED = /\.(map|d\.c?ts|bare|tar\.gz|c|cc|cpp|h|gypi?)$/

/** Copies a package that cannot be bundled into dist/, with all that it depends on. Gives the folders that it copied. */
export function vendor(name: string, from: string): string[] {
  const found = createRequire(join(from, "package.json"))
    .resolve.paths(name)
    ?.map((folder) => join(folder, name))
    .find(existsSync)
  if (!found) throw new Error(`${name} is not installed.`)
  const source = realpathSync(found)
  const filter = (path: string): boolean => !UNUSED.test(path) && path !== join(source, "node_modules")
  cpSync(source, join("dist", "node_modules", name), { recursive: true, filter })
  const { dependencies = {} }: { dependencies?: object } = JSON.parse(
    readFileSync(join(source, "package.json"), "utf8"),
  )
  return [source, ...Object.keys(dependencies).flatMap((dependency) => vendor(dependency, source))]
}
