import { type HookDialect, type HostEvent, type Input, isFramed, patchedFiles, toolUse } from "../bridged/events.ts"

export const COPILOT_HOOKS = [
  ...["userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure", "notification", "agentStop"],
  ...["sessionStart", "subagentStart", "subagentStop"],
]

interface HookInput {
  /** A subagent's own, in its hooks. */
  sessionId: string
  agentId?: string
  parentAgentId?: string
  cwd: string
  prompt?: string
  toolName?: string
  /** The patch itself, for `apply_patch`. */
  toolArgs?: Input | string
  notification_type?: string
}

const TOOLS = {
  ourPrefix: "crosstalk-",
  shell: "bash",
  readers: [
    ...["view", "grep", "rg", "glob", "read_bash", "list_bash", "read_agent", "list_agents", "ask_user"],
    ...["report_intent", "task_complete", "fetch_copilot_cli_documentation"],
  ],
  writes: (name: string, input: Input) =>
    name === "apply_patch" ? patchedFiles(input.input) : ["create", "edit"].includes(name) ? [input.path] : [],
  loadsOurSkill: (name: string, input: Input) => name === "skill" && input.skill === "crosstalk",
}

/** How Copilot prompts itself in autopilot. The server also checks the transcript. */
const AUTOPILOT = /^You have not yet marked the task as complete/

export function copilotKey(session: string): string {
  return `copilot-${session}`
}

export const copilotHooks: HookDialect = {
  guardingHook: "preToolUse",

  read(hook, input: HookInput) {
    const { sessionId, agentId, cwd, prompt = "", toolName = "", toolArgs = {}, notification_type } = input
    const tool = toolUse(toolName, typeof toolArgs === "string" ? { input: toolArgs } : toolArgs, TOOLS)
    const by = isFramed(prompt) || AUTOPILOT.test(prompt) ? "other" : "human"
    const events: Record<string, HostEvent | undefined> = {
      sessionStart: { type: "starting" },
      userPromptSubmitted: { type: "prompt", text: prompt, by },
      preToolUse: { type: "before_tool", tool },
      postToolUse: { type: "after_tool", tool },
      postToolUseFailure: { type: "after_tool", tool },
      notification: notification_type === "permission_prompt" ? { type: "dialog" } : undefined,
      agentStop: { type: "turn_ended", canGoOn: true },
      subagentStart: { type: "subagent_started" },
      subagentStop: { type: "subagent_ended" },
    }
    return (
      events[hook] && {
        key: copilotKey(input.parentAgentId ?? sessionId),
        event: { ...events[hook], cwd, subagent: agentId },
      }
    )
  },

  /** Never `ask` or `allow`: either would override the user's `--deny-tool`. */
  write(hook, { notice, refusal }) {
    if (refusal) return { permissionDecision: "deny", permissionDecisionReason: refusal }
    if (!notice) return {}
    return hook === "agentStop" ? { decision: "block", reason: notice } : { additionalContext: notice }
  },
}
