import { POSIX_SHELL } from "@crosstalk/client/platform"
import { VERSION } from "@crosstalk/client/version"
import type { Command } from "@crosstalk/session"
import { GUARDED } from "@crosstalk/session/turn"
import type { Build } from "../../../plugin/builds.ts"
import { launch } from "../../../plugin/launch.ts"
import { HOOK_TOOL } from "../../../tools/catalogue.ts"
import { GUARDED_FIELDS } from "../hook-input.ts"
import { MARKETPLACE, PLUGIN, SERVER } from "../names.ts"

const DESCRIPTION = "Messages between your Claude Code sessions and your colleagues'."
const OWNER = { name: "crosstalk" }
/** A command may wait for its human at a dialog. */
const COMMAND_SECONDS = 60 * 60
const WEEK_SECONDS = 7 * 24 * 60 * 60

/** Claude Code fills these in. */
const variable = (name: string): string => `\${${name}}`

/**
 * Runs its arguments only if the session is guarded, or its folder is not where it should be: Node takes ten times as
 * long to start as a shell. `$0` is the home. The input is read to its end, or the host's write would fail. With
 * no Node at all no server has started, so there is nothing to guard and the tool must run.
 */
const IF_GUARDED = [
  `folder="${variable("CROSSTALK_HOME:-$0")}/run/$PPID"`,
  `[ -d "$folder" ] || { export CROSSTALK_STATUS_WITHOUT_NODE=0; exec "$@"; }`,
  `for mark in "$folder"/*${GUARDED}; do [ -e "$mark" ] && exec "$@"; done`,
  "command -p cat >/dev/null; exit 0",
].join("; ")

/**
 * The plugin's JSON files, by path. `claudeFolder` is for a session that was started by an alias or an editor, and may
 * not have `claude` on its PATH.
 */
export function pluginManifests({ id, node, home }: Build, claudeFolder: string): Record<string, object> {
  const root = variable("CLAUDE_PLUGIN_ROOT")
  const script = (name: string, ...args: string[]): Command => launch(root, node, `${root}/${name}.mjs`, ...args)
  const tell = (event: string, ...fields: string[]): object => ({
    type: "mcp_tool",
    server: `plugin:${PLUGIN}:${SERVER}`,
    tool: HOOK_TOOL,
    timeout: 5,
    input: { event, ...Object.fromEntries(fields.map((field) => [field, variable(field)])) },
  })
  const run = (action: string, event: string): object => ({ type: "command", ...script("hook", action, event, home) })
  const wait = (event: string): object => ({
    ...run("wait", event),
    asyncRewake: true,
    timeout: WEEK_SECONDS,
    rewakeMessage: "crosstalk:",
    rewakeSummary: "crosstalk: message waiting",
  })
  const guarding = script("guard", home)
  const guard = (failing: object): object =>
    POSIX_SHELL
      ? {
          type: "command",
          command: POSIX_SHELL,
          args: ["-c", IF_GUARDED, home, guarding.command, ...guarding.args],
          ...failing,
        }
      : { type: "command", ...guarding }
  const ran = (event: string): object => tell(event, "tool_name", "tool_use_id", "agent_id")
  const toolFields = ["tool_name", "tool_use_id", ...GUARDED_FIELDS.map((name) => `tool_input.${name}`)]
  const hooks = {
    SessionStart: [run("arm", "SessionStart"), wait("SessionStart")],
    // The user's own hooks replace the watch list on these two.
    CwdChanged: [run("arm", "CwdChanged")],
    FileChanged: [run("arm", "FileChanged"), wait("FileChanged"), tell("FileChanged")],
    UserPromptSubmit: [
      tell("UserPromptSubmit", "prompt", "prompt_id", "permission_mode", "cwd", "transcript_path", "session_id"),
      guard({}),
    ],
    UserPromptExpansion: [
      { ...tell("UserPromptExpansion", "prompt", "command_name", "command_args"), timeout: COMMAND_SECONDS },
    ],
    PreToolUse: [
      tell("PreToolUse", "agent_id", "permission_mode", "cwd", ...toolFields),
      guard({ onFailure: "block" }),
    ],
    PermissionRequest: [
      tell("PermissionRequest", "agent_id"),
      { type: "command", ...script("approval", home), timeout: WEEK_SECONDS },
    ],
    PostToolUse: [ran("PostToolUse")],
    PostToolUseFailure: [ran("PostToolUseFailure")],
    PostToolBatch: [tell("PostToolBatch", "agent_id", "permission_mode", "cwd")],
    SubagentStart: [tell("SubagentStart", "agent_id")],
    SubagentStop: [tell("SubagentStop", "agent_id")],
    Stop: [tell("Stop", "permission_mode", "cwd", "background_tasks", "session_crons"), wait("Stop")],
    StopFailure: [tell("StopFailure")],
  }
  return {
    ".claude-plugin/plugin.json": {
      name: PLUGIN,
      version: `${VERSION}+${id}`,
      description: DESCRIPTION,
      author: OWNER,
    },
    ".mcp.json": {
      mcpServers: { [SERVER]: { ...script("server", home, claudeFolder), alwaysLoad: true } },
    },
    "hooks/hooks.json": {
      hooks: Object.fromEntries(Object.entries(hooks).map(([event, list]) => [event, [{ hooks: list }]])),
    },
  }
}

export function marketplaceManifest(pluginFolder: string): object {
  return {
    name: MARKETPLACE,
    description: DESCRIPTION,
    owner: OWNER,
    plugins: [{ name: PLUGIN, source: `./${pluginFolder}` }],
  }
}
