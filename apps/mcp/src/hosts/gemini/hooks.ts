import { type HookDialect, type HostEvent, type Input, isFramed, toolUse } from "../bridged/events.ts"
import { hasJustTyped } from "./typed.ts"

export const GEMINI_HOOKS = ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "Notification"]
export const OUR_PREFIX = "mcp_crosstalk_"
export const SHELL = "run_shell_command"
/** Readers that give the same result if they are called again. */
export const REPEATABLE = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]

/** How a background command's output, and so a wake, is put to the model. */
const STEERING = "User steering update:"

interface HookInput {
  session_id: string
  transcript_path: string
  cwd: string
  prompt?: string
  tool_name?: string
  tool_input?: Input
}

const TOOLS = {
  ourPrefix: OUR_PREFIX,
  shell: SHELL,
  readers: [
    ...REPEATABLE,
    ...["list_background_processes", "read_background_output", "ask_user", "write_todos", "update_topic"],
  ],
  writes: (name: string, input: Input) => (["write_file", "replace"].includes(name) ? [input.file_path] : []),
  loadsOurSkill: (name: string, input: Input) => name === "activate_skill" && input.name === "crosstalk",
}

/** Gemini CLI is the parent of its hooks and of its servers. */
export function geminiKey(hostPid: number): string {
  return `gemini-${hostPid}`
}

export function isHumanPrompt(prompt: string): boolean {
  return !isFramed(prompt) && !prompt.startsWith(STEERING)
}

export const geminiHooks: HookDialect = {
  guardingHook: "BeforeTool",

  read(hook, { session_id, transcript_path, cwd, prompt = "", tool_name = "", tool_input = {} }: HookInput) {
    const tool = toolUse(tool_name, tool_input, TOOLS)
    const isTyped = hook === "BeforeAgent" && hasJustTyped(session_id, transcript_path)
    const by = !isHumanPrompt(prompt) ? "other" : isTyped ? "human" : "probably_human"
    const events: Record<string, HostEvent> = {
      SessionStart: { type: "starting" },
      BeforeAgent: { type: "prompt", text: prompt, by },
      BeforeTool: { type: "before_tool", tool },
      AfterTool: { type: "after_tool", tool },
      AfterAgent: { type: "turn_ended", canGoOn: true },
      Notification: { type: "dialog" },
    }
    const context = { cwd, conversation: session_id, transcript: transcript_path, showsNews: true }
    return events[hook] && { key: geminiKey(process.ppid), event: { ...events[hook], ...context } }
  },

  /** Never `ask`: it would turn the user's deny rule, and Plan mode's, into a dialog. */
  write(hook, { notice, news: systemMessage, refusal, nextCall }) {
    const reason = refusal ?? (hook === "AfterAgent" ? notice : undefined)
    if (reason) return { systemMessage, decision: "deny", reason }
    return { systemMessage, hookSpecificOutput: { additionalContext: notice, tailToolCallRequest: nextCall } }
  },
}
