/** A plugin is a copy of the package's files in the home folder, one a build, so an upgrade changes no file in use. */
import { createHash, randomUUID } from "node:crypto"
import { cpSync, existsSync, renameSync, rmSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { makeFolder, replaceFile } from "@crosstalk/client/disk"
import type { Settings } from "@crosstalk/client/settings"
import { VERSION } from "@crosstalk/client/version"
import { type Installed, installedIn, isOutdated, recordIn } from "./installed.ts"
import { digestOf, stampOf } from "./stamp.ts"

export interface Build {
  id: string
  folder: string
  home: string
  /** The Node to hand to `launch`. */
  node: string
  /** The PATH of whoever installed it. */
  searchPath: string
}

/** What differs between hosts. */
export interface Plugin {
  /** The folder that holds its builds: one of `pluginFolders`. It exists only while the plugin is installed. */
  root(home: string): string
  /** The host's own files in a build, by path. An object is written as JSON. */
  files(build: Build): Record<string, object | string>
  /** Makes the host's new sessions use this build. A refresh calls it too, so it must enable nothing and ask nobody. */
  activate(build: Build): void
}

type Source = Pick<Installed, "bundle" | "node" | "searchPath">

/** Copies `bundle`, the package's plugin files, and makes that copy the current one. */
export function installBuild(plugin: Plugin, { home, searchPath }: Settings, bundle: string): Build {
  return install(plugin, home, { bundle, node: process.execPath, searchPath })
}

/** Does nothing unless the plugin is installed, and `bundle` should replace it. */
export function refreshBuild(plugin: Plugin, { home, searchPath }: Settings, bundle: string): void {
  const root = plugin.root(home)
  // A bundle that differs from its stamp is still being unpacked.
  if (!isOutdated(root, bundle) || digestOf(bundle) !== stampOf(bundle)) return
  const before = installedIn(root)
  const node = before && existsSync(before.node) ? before.node : process.execPath
  install(plugin, home, { bundle, node, searchPath: before?.searchPath ?? searchPath })
}

/** A host that is starting reads the old file or the new one. */
export function writeManifest(path: string, content: object | string): void {
  makeFolder(dirname(path))
  replaceFile(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`, { flush: true })
}

function install(plugin: Plugin, home: string, source: Source): Build {
  const { bundle, node, searchPath } = source
  const root = plugin.root(home)
  const launching = { home, node, searchPath }
  const id = createHash("sha256")
    .update(digestOf(bundle) + JSON.stringify(plugin.files({ ...launching, id: "", folder: root })))
    .digest("hex")
    .slice(0, 12)
  const build = { ...launching, id, folder: join(root, id) }

  writeWhole(build.folder, (draft) => {
    makeFolder(draft)
    cpSync(bundle, draft, { recursive: true })
    copySqlite(join(bundle, "..", "node_modules"), join(draft, "node_modules"))
    for (const [path, content] of Object.entries(plugin.files(build))) writeManifest(join(draft, path), content)
  })
  plugin.activate(build)
  writeManifest(recordIn(root), { ...source, version: VERSION, stamp: stampOf(bundle) } satisfies Installed)
  return build
}

/** Several processes may write one build at once, and any may be killed. One that exists gets back what it has lost. */
function writeWhole(folder: string, write: (draft: string) => void): void {
  const draft = `${folder}.${randomUUID()}.tmp`
  try {
    write(draft)
    try {
      renameSync(draft, folder)
    } catch {
      cpSync(draft, folder, { recursive: true, force: false })
    }
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}

/** The package holds SQLite once, for every platform. The plugin takes this machine's build, and can do without. */
function copySqlite(from: string, to: string): void {
  const filter = (path: string): boolean =>
    basename(dirname(path)) !== "prebuilds" || basename(path) === `${process.platform}-${process.arch}`
  for (const name of ["@photostructure/sqlite", "node-gyp-build"])
    if (existsSync(join(from, name))) cpSync(join(from, name), join(to, name), { recursive: true, filter })
}
