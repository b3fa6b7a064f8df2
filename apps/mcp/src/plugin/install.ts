import { createHash } from "node:crypto"
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import type { Settings } from "@crosstalk/client/settings"
import { badInput } from "@crosstalk/protocol"
import { findClaude, runClaude } from "../host/claude.ts"
import { marketplaceManifest, pluginManifests } from "./manifests.ts"
import { MARKETPLACE, PLUGIN } from "./names.ts"

export { findClaude }

const PLUGIN_ID = `${PLUGIN}@${MARKETPLACE}`

/** Each build gets a folder of its own, so an upgrade changes no file under a running session. Gives that folder. */
export async function installPlugin(settings: Settings, bundledFiles: string): Promise<string> {
  const claude = claudeCommand(settings)
  const marketplace = marketplaceFolder(settings)
  const launch = { node: process.execPath, home: settings.home }
  const build = digestOf(bundledFiles, launch)
  const folder = join(marketplace, build)

  mkdirSync(marketplace, { recursive: true, mode: 0o700 })
  cpSync(bundledFiles, folder, { recursive: true, force: false })
  for (const [path, manifest] of Object.entries(pluginManifests(launch, build)))
    writeManifest(join(folder, path), manifest)
  writeManifest(join(marketplace, ".claude-plugin", "marketplace.json"), marketplaceManifest(build))

  await claude("marketplace", "add", marketplace)
  await claude("install", PLUGIN_ID)
  return folder
}

export async function uninstallPlugin(settings: Settings): Promise<void> {
  const claude = claudeCommand(settings)
  await claude("uninstall", PLUGIN_ID)
  await claude("marketplace", "remove", MARKETPLACE)
  rmSync(marketplaceFolder(settings), { recursive: true, force: true })
}

function marketplaceFolder({ home }: Settings): string {
  return join(home, "claude-plugin")
}

/** Claude Code edits its own settings; we never open them. */
function claudeCommand(settings: Settings): (...args: string[]) => Promise<string> {
  const claude = findClaude(settings)
  if (!claude) throw badInput("There is no `claude` on your PATH. Install Claude Code, then run this again.")
  return (...args) =>
    runClaude(claude, ["plugin", ...args]).catch((error: Error & { stderr?: string; stdout?: string }) => {
      throw badInput(
        `\`claude plugin ${args.join(" ")}\` failed: ${(error.stderr || error.stdout || error.message).trim()}`,
      )
    })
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
