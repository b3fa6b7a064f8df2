import { mkdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { failed } from "@crosstalk/client/doctor"
import type { Settings } from "@crosstalk/client/settings"
import { VERSION } from "@crosstalk/client/version"
import { failure, MINUTE_MS, SECOND_MS } from "@crosstalk/protocol"
import { readText, writeText } from "../../plugin/host-files.ts"
import { HOOK_TOOL } from "../../tools/catalogue.ts"
import { asJson, bridgedInstaller, CALL_TIMEOUT_MS, type Entries, HOOK_TIMEOUT_MS } from "../bridged/installer.ts"
import { pluginCommand } from "../common/program.ts"
import { CODEX_HOOKS } from "./hooks.ts"
import { NAME, PLUGIN_ID } from "./names.ts"

/**
 * Codex gives a server no other variables. These come from the terminal that started its daemon, so a session's name and
 * role are not among them.
 */
const FORWARDED = [
  ...["CODEX_HOME", "CROSSTALK_HOME", "CROSSTALK_DM_ALLOW", "CROSSTALK_DM_BLOCK", "CROSSTALK_BROADCAST_ROLES"],
  ...["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
  ...["NODE_EXTRA_CA_CERTS", "DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"],
]
/** A table of config.toml about our hooks or tools, from the blank line before it to the end of its last value. */
const OUR_TABLES =
  /(?:\r?\n)?^\[(?:hooks\.state\."crosstalk@crosstalk:|plugins\."crosstalk@crosstalk").*(?:\r?\n(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s[#].*)*(?:\r?\n)?/gm
const EMPTY_HOOK_STATE = /\r?\n\[hooks\.state\]\r?\n(?=\s*(?:\[|$))/

const plugin = pluginCommand("codex")

export const CODEX_INSTALLER = bridgedInstaller({
  id: "codex",
  note: "Codex will ask you to trust the plugin's hooks. Until you do, it is not woken.",

  files(entries) {
    const plugins = [{ name: NAME, source: { source: "local", path: "./plugin" } }]
    const server = {
      ...entries.server,
      env_vars: FORWARDED,
      // Otherwise it starts at a thread's first use of it, and no other thread could be woken.
      required: true,
      startup_timeout_sec: MINUTE_MS / SECOND_MS,
      tool_timeout_sec: CALL_TIMEOUT_MS / SECOND_MS,
    }
    const files = {
      ".agents/plugins/marketplace.json": asJson({ name: NAME, plugins }),
      "plugin/.codex-plugin/plugin.json": asJson({ name: NAME, version: VERSION }),
      "plugin/.mcp.json": asJson({ mcpServers: { [NAME]: server } }),
      "plugin/hooks/hooks.json": asJson({ hooks: hooksOf(entries) }),
      "plugin/skills/crosstalk/SKILL.md": entries.skill,
    }
    return Object.fromEntries(Object.entries(files).map(([path, text]) => [join(marketplaceOf(entries), path), text]))
  },

  async register(codex, entries, settings) {
    mkdirSync(settings.configOf.codex, { recursive: true })
    await plugin(codex, "marketplace", "add", marketplaceOf(entries))
    await plugin(codex, "add", PLUGIN_ID)
  },

  async unregister(codex, settings) {
    if (!readText(configOf(settings))?.includes(`[marketplaces.${NAME}]`)) return
    if (!codex) throw failure("program_failed", "There is no `codex` on your PATH, so its plugin cannot be removed.")
    await plugin(codex, "remove", PLUGIN_ID)
    await plugin(codex, "marketplace", "remove", NAME)
    const left = readText(configOf(settings))?.replace(OUR_TABLES, "").replace(EMPTY_HOOK_STATE, "")
    if (left) writeText(configOf(settings), left)
    else rmSync(configOf(settings), { force: true })
  },

  check(settings) {
    const config = readText(configOf(settings)) ?? ""
    if (!/^\[plugins\."crosstalk@crosstalk"\]\s+enabled = true/m.test(config))
      return failed("The plugin is not enabled in Codex.", "Run `crosstalk install codex`, then restart Codex.")
    if (config.includes(`[mcp_servers.${NAME}]`))
      return failed("A server of your own hides the plugin's.", `codex mcp remove ${NAME}`)
    if (config.includes(`[hooks.state."${PLUGIN_ID}:`)) return undefined
    return failed(
      "Codex does not trust the plugin's hooks yet.",
      "Start `codex`, and trust them when it asks, or in /hooks.",
    )
  },
})

function hooksOf(entries: Entries): object {
  const command = (event: string): object => ({
    type: "command",
    command: entries.hook(event),
    // Codex allows a hook for Esc only a few seconds.
    timeout: event === "Interrupt" ? 3 : HOOK_TIMEOUT_MS / SECOND_MS,
    ...(event === "PreToolUse" && { onFailure: "block" }),
  })
  // Tells the server its thread, where no daemon can.
  const attach = { type: "mcp_tool", server: NAME, tool: HOOK_TOOL, input: { session_id: `\${session_id}` } }
  const hooks = [["SessionStart", attach], ...CODEX_HOOKS.map((event) => [event, command(event)])]
  return Object.fromEntries(hooks.map(([event, hook]) => [event, [{ hooks: [hook] }]]))
}

function marketplaceOf({ root }: Entries): string {
  return join(root, "marketplace")
}

function configOf(settings: Settings): string {
  return join(settings.configOf.codex, "config.toml")
}
