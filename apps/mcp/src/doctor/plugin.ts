import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { type Finding, failed, ok, unproved } from "@crosstalk/client/doctor"
import type { Settings } from "@crosstalk/client/settings"
import { VERSION } from "@crosstalk/client/version"
import { parseJson } from "@crosstalk/protocol"
import * as z from "zod"
import { hookSwitch } from "../hosts/claude/hook-switches.ts"
import { PLUGIN_ID } from "../hosts/claude/names.ts"
import { marketplaceFolder } from "../hosts/claude/plugin/install.ts"
import { findClaude } from "../hosts/claude/program.ts"
import { runHost } from "../hosts/common/program.ts"
import { LAUNCHER } from "../plugin/launch.ts"

const INSTALL = "Run `crosstalk install claude`, then restart any open session."
const NO_CLAUDE = unproved("Claude Code was not found")

/** `version` is the one that was installed, and `folderVersion` the one that runs. */
const Plugins = z.array(
  z.object({
    id: z.string(),
    version: z.string().catch(""),
    folderVersion: z.string().optional(),
    enabled: z.boolean().catch(true),
  }),
)
const Marketplace = z.object({ plugins: z.tuple([z.object({ source: z.string() })]) })
const Hooks = z.object({
  hooks: z.record(z.string(), z.array(z.object({ hooks: z.array(z.object({ command: z.string().optional() })) }))),
})

export async function checkPlugin(settings: Settings): Promise<Finding> {
  const claude = findClaude(settings)
  if (!claude) return NO_CLAUDE
  // A failure is reported next, like output that cannot be parsed.
  const plugins = parseJson(Plugins, await runHost(claude, ["plugin", "list", "--json"]).catch(() => ""))
  if (!plugins) return failed("`claude plugin list --json` does not work.", "Upgrade Claude Code: claude update")
  const plugin = plugins.find(({ id }) => id === PLUGIN_ID)
  if (!plugin) return failed("It is not installed in Claude Code.", INSTALL)
  if (!plugin.enabled) return failed("It is disabled.", `claude plugin enable ${PLUGIN_ID}`)
  const build = plugin.folderVersion ?? plugin.version
  const [version] = build.split("+")
  return version === VERSION ? ok(build) : failed(`It is ${version}, and this command is ${VERSION}.`, INSTALL)
}

export function checkHooks(settings: Settings): Finding {
  if (!findClaude(settings)) return NO_CLAUDE
  const marketplace = marketplaceFolder(settings)
  const source = read(join(marketplace, ".claude-plugin", "marketplace.json"), Marketplace)?.plugins[0].source
  const folder = source && join(marketplace, source)
  const hooks = folder && read(join(folder, "hooks", "hooks.json"), Hooks)?.hooks
  if (!folder || !hooks) return failed(`There are none in ${marketplace}.`, INSTALL)
  const programs = Object.values(hooks).flatMap((groups) =>
    groups.flatMap((group) => group.hooks.flatMap(({ command }) => command ?? [])),
  )
  const missing = [...programs, ...[LAUNCHER, "hook.mjs", "server.mjs"].map((file) => join(folder, file))].find(
    (path) => !existsSync(path),
  )
  if (missing) return failed(`They run ${missing}, which is gone.`, INSTALL)

  const off = hookSwitch(settings)
  if (!off) return ok("in place, and not switched off")
  return off.name === "disableAllHooks"
    ? failed("All hooks are switched off.", `Remove "disableAllHooks" from ${off.file}.`)
    : failed(
        `"allowManagedHooksOnly" in ${off.file} keeps them from running, so no session can be woken or guarded.`,
        `Ask your administrator to add "enabledPlugins": {"${PLUGIN_ID}": true} there, which lets this plugin's hooks run.`,
      )
}

function read<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  return existsSync(path) ? parseJson(schema, readFileSync(path, "utf8")) : undefined
}
