import { VERSION } from "@crosstalk/client/version"
import { GUARDED_FIELDS } from "../host/guard.ts"
import { HOOK_TOOL } from "../tools/catalogue.ts"
import { MARKETPLACE, PLUGIN, SERVER } from "./names.ts"

const DESCRIPTION = "Messages between your Claude Code sessions and your colleagues'."
const OWNER = { name: "crosstalk" }
/** A command may wait for its human at a dialog. */
const COMMAND_SECONDS = 60 * 60
const WEEK_SECONDS = 7 * 24 * 60 * 60

/** Claude Code fills these in. */
const variable = (name: string): string => `\${${name}}`

export interface Launch {
  /** By path: a project may put an older `node` first on its PATH. */
  node: string
  home: string
  /** A session that was started by an alias or an editor may not have `claude` on its PATH. */
  claudeFolder: string
}

/** The plugin's JSON files, by path. Every command is a program and its arguments, so no shell reads any of it. */
export function pluginManifests({ node, home, claudeFolder }: Launch, build: string): Record<string, object> {
  const script = (name: string): string => `${variable("CLAUDE_PLUGIN_ROOT")}/${name}.mjs`
  const tell = (event: string, ...fields: string[]): object => ({
    type: "mcp_tool",
    server: `plugin:${PLUGIN}:${SERVER}`,
    tool: HOOK_TOOL,
    timeout: 5,
    input: { event, ...Object.fromEntries(fields.map((field) => [field, variable(field)])) },
  })
  const run = (action: string, event: string): object => ({
    type: "command",
    command: node,
    args: [script("hook"), action, event, home],
  })
  const wait = (event: string): object => ({
    ...run("wait", event),
    asyncRewake: true,
    timeout: WEEK_SECONDS,
    rewakeMessage: "crosstalk:",
    rewakeSummary: "crosstalk: message waiting",
  })
  const hooks = {
    SessionStart: [run("arm", "SessionStart"), wait("SessionStart")],
    // The user's own hooks replace the watch list on these two.
    CwdChanged: [run("arm", "CwdChanged")],
    FileChanged: [run("arm", "FileChanged"), wait("FileChanged"), tell("FileChanged")],
    UserPromptSubmit: [tell("UserPromptSubmit", "prompt", "transcript_path", "session_id")],
    UserPromptExpansion: [
      { ...tell("UserPromptExpansion", "prompt", "command_name", "command_args"), timeout: COMMAND_SECONDS },
    ],
    PreToolUse: [tell("PreToolUse", "tool_name", "agent_id", ...GUARDED_FIELDS.map((name) => `tool_input.${name}`))],
    PermissionRequest: [
      tell("PermissionRequest", "agent_id"),
      { type: "command", command: node, args: [script("approval"), home], timeout: WEEK_SECONDS },
    ],
    PostToolBatch: [tell("PostToolBatch", "agent_id")],
    Stop: [tell("Stop"), wait("Stop")],
    StopFailure: [tell("StopFailure")],
  }
  return {
    ".claude-plugin/plugin.json": {
      name: PLUGIN,
      version: `${VERSION}+${build}`,
      description: DESCRIPTION,
      author: OWNER,
    },
    ".mcp.json": {
      mcpServers: { [SERVER]: { command: node, args: [script("server"), home, claudeFolder], alwaysLoad: true } },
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
