import { type HookDialect, type HostEvent, type Input, isFramed, patchedFiles, toolUse } from "../bridged/events.ts"

export const CODEX_HOOKS = [
  ...["UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "Interrupt"],
  ...["SubagentStart", "SubagentStop"],
]

interface HookInput {
  session_id: string
  agent_id?: string
  cwd: string
  transcript_path: string | null
  permission_mode?: string
  prompt?: string
  tool_name?: string
  tool_input?: Input
}

const TOOLS = {
  ourPrefix: "mcp__crosstalk__",
  shell: "Bash",
  readers: [
    ...["view_image", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource", "tool_search"],
    ...["update_plan", "request_user_input", "message_user", "wait", "wait_agent"],
  ],
  writes: (name: string, input: Input) => (name === "apply_patch" ? patchedFiles(input.command) : []),
}

export function codexKey(thread: string): string {
  return `codex-${thread}`
}

export const codexHooks: HookDialect = {
  guardingHook: "PreToolUse",

  read(hook, input: HookInput) {
    const { prompt = "", tool_name = "", tool_input = {} } = input
    const tool = toolUse(tool_name, tool_input, TOOLS)
    const events: Record<string, HostEvent> = {
      UserPromptSubmit: { type: "prompt", text: prompt, by: isFramed(prompt) ? "other" : "human", showsNews: true },
      PreToolUse: { type: "before_tool", tool, showsNews: true },
      PermissionRequest: { type: "dialog", tool },
      PostToolUse: { type: "after_tool", tool, showsNews: true },
      Stop: { type: "turn_ended", canGoOn: true, showsNews: true },
      Interrupt: { type: "aborted" },
      SubagentStart: { type: "subagent_started" },
      SubagentStop: { type: "subagent_ended" },
    }
    const context = {
      ...{ cwd: input.cwd, conversation: input.session_id, subagent: input.agent_id },
      transcript: input.transcript_path ?? undefined,
      asksFirst: input.permission_mode === "default",
    }
    return events[hook] && { key: codexKey(input.session_id), event: { ...events[hook], ...context } }
  },

  write(hookEventName, { notice, news: systemMessage, refusal, approved }) {
    const specific = (output: object): object => ({ systemMessage, hookSpecificOutput: { hookEventName, ...output } })
    // Codex takes `ask` for no decision at all, and runs the tool.
    if (refusal) return specific({ permissionDecision: "deny", permissionDecisionReason: refusal })
    if (hookEventName === "PermissionRequest" && approved) return specific({ decision: { behavior: "allow" } })
    if (!notice) return { systemMessage }
    return hookEventName === "Stop"
      ? { systemMessage, decision: "block", reason: notice }
      : specific({ additionalContext: notice })
  },
}
