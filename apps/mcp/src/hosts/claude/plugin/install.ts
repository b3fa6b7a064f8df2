import { createHash } from "node:crypto"
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
import { homePath } from "@crosstalk/client/home"
import type { Settings } from "@crosstalk/client/settings"
import { badInput, parseJson } from "@crosstalk/protocol"
import * as z from "zod"
import { MARKETPLACE, PLUGIN_ID } from "../names.ts"
import { claudeConfigOf, findClaude, runClaude } from "../program.ts"
import { Footprint } from "./footprint.ts"
import { marketplaceManifest, pluginManifests } from "./manifests.ts"

export { findClaude }

const Marketplaces = z.array(z.object({ name: z.string() }))

/** Each build gets a folder of its own, so an upgrade changes no file under a running session. Gives that folder. */
export function assemblePlugin(settings: Settings, bundledFiles: string): string {
  const claude = findClaude(settings)
  const marketplace = marketplaceFolder(settings)
  const launch = { node: process.execPath, home: settings.home, claudeFolder: claude ? resolve(dirname(claude)) : "" }
  const build = digestOf(bundledFiles, launch)
  const folder = join(marketplace, build)

  mkdirSync(marketplace, { recursive: true, mode: 0o700 })
  cpSync(bundledFiles, folder, { recursive: true, force: false })
  copySqlite(join(bundledFiles, "..", "node_modules"), join(folder, "node_modules"))
  for (const [path, manifest] of Object.entries(pluginManifests(launch, build)))
    writeManifest(join(folder, path), manifest)
  writeManifest(join(marketplace, ".claude-plugin", "marketplace.json"), marketplaceManifest(build))
  return folder
}

export async function installPlugin(settings: Settings, bundledFiles: string): Promise<string> {
  const claude = requireClaude(settings)
  const marketplace = marketplaceFolder(settings)
  const folder = assemblePlugin(settings, bundledFiles)
  new Footprint(marketplace, claudeConfigOf(settings)).record()
  await plugin(claude, "marketplace", "add", marketplace)
  await plugin(claude, "install", PLUGIN_ID)
  await plugin(claude, "update", PLUGIN_ID)
  return folder
}

export async function uninstallPlugin(settings: Settings): Promise<void> {
  const claude = requireClaude(settings)
  const marketplace = marketplaceFolder(settings)
  const known = parseJson(Marketplaces, await plugin(claude, "marketplace", "list", "--json"))
  // This uninstalls the plugin too, and fails if there is nothing to remove.
  if (known?.some(({ name }) => name === MARKETPLACE) ?? true)
    await plugin(claude, "marketplace", "remove", MARKETPLACE)

  const footprint = new Footprint(marketplace, claudeConfigOf(settings))
  footprint.erase()
  if (!footprint.hasOthers) rmSync(marketplace, { recursive: true, force: true })
}

export function marketplaceFolder({ home }: Settings): string {
  return homePath(home, "claudePlugin")
}

function requireClaude(settings: Settings): string {
  const claude = findClaude(settings)
  if (!claude) throw badInput("There is no `claude` on your PATH. Install Claude Code, then run this again.")
  return claude
}

function plugin(claude: string, ...args: string[]): Promise<string> {
  return runClaude(claude, ["plugin", ...args]).catch((error: Error & { stderr?: string; stdout?: string }) => {
    const said = (error.stderr || error.stdout || error.message).trim()
    throw badInput(`\`claude plugin ${args.join(" ")}\` failed: ${said}`)
  })
}

/** The package holds SQLite once, for every platform. The plugin takes this machine's build, and can do without. */
function copySqlite(from: string, to: string): void {
  const filter = (path: string): boolean =>
    basename(dirname(path)) !== "prebuilds" || basename(path) === `${process.platform}-${process.arch}`
  for (const name of ["@photostructure/sqlite", "node-gyp-build"])
    if (existsSync(join(from, name)))
      cpSync(join(from, name), join(to, name), { recursive: true, force: false, filter })
}

function digestOf(folder: string, launch: object): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
  const hash = createHash("sha256").update(JSON.stringify(launch))
  for (const file of files.sort()) hash.update(readFileSync(file))
  return hash.digest("hex").slice(0, 12)
}

function writeManifest(path: string, manifest: object): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`)
}
