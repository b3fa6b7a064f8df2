import { existsSync, readdirSync } from "node:fs"
import { homedir } from "node:os"
import { delimiter, join } from "node:path"
import { findProgram } from "@crosstalk/client/platform"
import type { Settings } from "@crosstalk/client/settings"
import { compareVersions } from "@crosstalk/client/version"

/** Where VS Code and its relatives keep an `extensions` folder, under the user's home. */
const EDITORS = [
  ...[".vscode", ".vscode-server", ".vscode-insiders", ".vscode-server-insiders", ".vscode-oss"],
  ...[".cursor", ".cursor-server", ".windsurf", ".local/share/code-server"],
]
const EXTENSION = /^anthropic\.claude-code-\d/i

export function isHeadless(host: Settings["host"]): boolean {
  return host.entrypoint?.startsWith("sdk-") ?? false
}

/** In an editor or the desktop app. A `claude -p` that such a session starts inherits the mark, and looks the same. */
export function isEmbedded({ entrypoint = "cli" }: Settings["host"]): boolean {
  return entrypoint !== "cli"
}

export function claudeConfigOf({ claudeConfig }: Settings): string {
  return claudeConfig ?? join(homedir(), ".claude")
}

/** On the PATH, where its installers put it, or else the newest that an editor's extension has brought. */
export function findClaude({ searchPath }: Pick<Settings, "searchPath">): string | undefined {
  const installers = [join(homedir(), ".local", "bin"), join(homedir(), ".claude", "local")]
  return findProgram("claude", searchPath) ?? findProgram("claude", [...installers, ...extensions()].join(delimiter))
}

function extensions(): string[] {
  return EDITORS.map((editor) => join(homedir(), editor, "extensions"))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => ({ folder, name })))
    .filter(({ name }) => EXTENSION.test(name))
    .sort((one, other) => compareVersions(other.name, one.name))
    .map(({ folder, name }) => join(folder, name, "resources", "native-binary"))
}
