/** The settings by which Claude Code runs none of a plugin's hooks. */
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import type { Settings } from "@crosstalk/client/settings"
import { parseJson } from "@crosstalk/protocol"
import * as z from "zod"
import { PLUGIN_ID } from "./names.ts"
import { claudeConfigOf } from "./program.ts"

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
}

const Switches = z
  .object({
    disableAllHooks: z.boolean(),
    allowManagedHooksOnly: z.boolean(),
    enabledPlugins: z.record(z.string(), z.unknown()),
  })
  .partial()
type Switches = z.infer<typeof Switches>

/** The setting that keeps our hooks from running, and its file. A policy from MDM or from a server is not seen. */
export function hookSwitch(
  settings: Settings,
): { name: "disableAllHooks" | "allowManagedHooksOnly"; file: string } | undefined {
  const managed = managedFiles()
  const own = [
    join(settings.folder, ".claude", "settings.local.json"),
    join(settings.folder, ".claude", "settings.json"),
    join(claudeConfigOf(settings), "settings.json"),
  ]
  const disabling = turnedOnBy([...managed, ...own], (switches) => switches.disableAllHooks)
  if (disabling) return { name: "disableAllHooks", file: disabling }
  const restricting = turnedOnBy(managed, (switches) => switches.allowManagedHooksOnly)
  // The hooks of a plugin that managed settings enable count as managed.
  const exempt = turnedOnBy(managed, (switches) => switches.enabledPlugins?.[PLUGIN_ID])
  return restricting && !exempt ? { name: "allowManagedHooksOnly", file: restricting } : undefined
}

/** From the highest precedence down. */
function managedFiles(): string[] {
  const folder = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code"
  const dropIns = join(folder, "managed-settings.d")
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name)) : []
  return [join(folder, "managed-settings.json"), ...names.sort().map((name) => join(dropIns, name))].reverse()
}

/** The first file that gives the setting a value decides. */
function turnedOnBy(files: string[], setting: (switches: Switches) => unknown): string | undefined {
  for (const file of files.filter((each) => existsSync(each))) {
    const value = setting(parseJson(Switches, new TextDecoder().decode(readFileSync(file))) ?? {})
    if (value !== undefined) return value ? file : undefined
  }
  return undefined
}
