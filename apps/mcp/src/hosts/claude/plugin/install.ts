import { rmSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { homePath } from "@crosstalk/client/home"
import type { Settings } from "@crosstalk/client/settings"
import { failure, parseJson } from "@crosstalk/protocol"
import * as z from "zod"
import { installBuild, type Plugin, writeManifest } from "../../../plugin/builds.ts"
import { pluginCommand } from "../../common/program.ts"
import { MARKETPLACE, PLUGIN_ID } from "../names.ts"
import { claudeConfigOf, findClaude } from "../program.ts"
import { Footprint } from "./footprint.ts"
import { marketplaceManifest, pluginManifests } from "./manifests.ts"

const plugin = pluginCommand("claude")

const Marketplaces = z.array(z.object({ name: z.string() }))

/** Claude Code runs a local marketplace's plugin in place, and reads its manifest when a session starts. */
export const CLAUDE_PLUGIN: Plugin = {
  root: (home) => homePath(home, "claudePlugin"),
  files(build) {
    const claude = findClaude(build)
    return pluginManifests(build, claude ? resolve(dirname(claude)) : "")
  },
  activate: ({ folder, id }) =>
    writeManifest(join(dirname(folder), ".claude-plugin", "marketplace.json"), marketplaceManifest(id)),
}

/** Gives the build's folder. */
export function assemblePlugin(settings: Settings, bundledFiles: string): string {
  return installBuild(CLAUDE_PLUGIN, settings, bundledFiles).folder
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
  return CLAUDE_PLUGIN.root(home)
}

function requireClaude(settings: Settings): string {
  const claude = findClaude(settings)
  if (!claude)
    throw failure(
      "program_failed",
      "Claude Code is neither on your PATH nor among your editor's extensions. Install it, or add the folder of `claude` to your PATH.",
    )
  return claude
}
