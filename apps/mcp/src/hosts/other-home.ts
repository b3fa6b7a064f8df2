/** A host runs one crosstalk plugin, and all its sessions use the home that the plugin was installed from. */
import { existsSync, realpathSync } from "node:fs"
import { basename, isAbsolute, join, sep } from "node:path"
import { homePath } from "@crosstalk/client/home"
import type { Settings } from "@crosstalk/client/settings"
import { parseJson } from "@crosstalk/protocol"
import * as z from "zod"
import { readText } from "../plugin/host-files.ts"
import { claudeConfigOf } from "./claude/program.ts"
import type { HostId } from "./common/names.ts"

/** In each host's configuration, a file that names the plugin's folder in a string with JSON's escapes. */
const NAMED_IN: Record<HostId, string> = {
  claude: "plugins/known_marketplaces.json",
  codex: "config.toml",
  opencode: "plugins/crosstalk.js",
  copilot: "mcp-config.json",
  gemini: "extensions/crosstalk/gemini-extension.json",
}

/** The home whose plugin the host runs, if that is another one and still exists. */
export function otherHomeOf(host: HostId, settings: Settings): string | undefined {
  const config = host === "claude" ? claudeConfigOf(settings) : settings.configOf[host]
  const plugin = sep + basename(homePath(settings.home, `${host}Plugin`)) + sep
  const own = existsSync(settings.home) && realpathSync(settings.home)
  return (readText(join(config, NAMED_IN[host]))?.match(/"(?:[^"\\\n]|\\.)*"/g) ?? [])
    .map((quoted) => (parseJson(z.string(), quoted) ?? "") + sep)
    .filter((path) => isAbsolute(path) && path.includes(plugin))
    .map((path) => path.slice(0, path.lastIndexOf(plugin)))
    .find((home) => existsSync(join(home, plugin, "installs")) && realpathSync(home) !== own)
}
