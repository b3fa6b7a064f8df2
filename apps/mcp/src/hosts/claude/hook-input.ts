/** Claude Code's hook input, in the session's terms. The server and the guard's command hook both read it here. */
import type { ToolCall, Verdict } from "@crosstalk/session/turn"
import { effectOfCommand, effectOfOurTool, type InputFields } from "../common/calls.ts"
import { SKILL, TOOL_PREFIX } from "./names.ts"
import type { Fields } from "./prompt-input.ts"

/** The fields of a tool's input that a verdict can turn on. */
export const GUARDED_FIELDS = [
  "skill",
  "command",
  "prompt",
  "file_path",
  "notebook_path",
  "folder",
  "to",
  "message_id",
  "outcome",
  "slices",
] as const

/** A list of what is safe, so that a tool we have never heard of is guarded. WebFetch is not here: a URL can carry data out. */
const ONLY_READS = new Set([
  ...["Read", "Grep", "Glob", "LSP", "ListMcpResourcesTool", "ReadMcpResourceTool", "TaskOutput"],
  ...["ToolSearch", "AskUserQuestion", "TodoWrite", "TaskList", "TaskGet", "CronList", "ListAgents"],
])
const MODES_THAT_ASK = ["", "default", "manual", "plan"]

export function asksFirst(field: Fields): boolean {
  return MODES_THAT_ASK.includes(field("permission_mode"))
}

export function verdictOutput(verdict: Verdict | undefined): object | undefined {
  return verdict && { permissionDecision: verdict.decision, permissionDecisionReason: verdict.reason }
}

/** Undefined unless the tool is one of crosstalk's. */
export function ourCallIn(field: Fields): { name: string; input: InputFields } | undefined {
  const tool = field("tool_name")
  if (!tool.startsWith(TOOL_PREFIX)) return undefined
  return { name: tool.slice(TOOL_PREFIX.length), input: (name) => field(`tool_input.${name}`).trim() }
}

export function callIn(field: Fields): ToolCall {
  const tool = field("tool_name")
  const input = (name: (typeof GUARDED_FIELDS)[number]): string => field(`tool_input.${name}`).trim()
  const call = { id: field("tool_use_id"), subagent: field("agent_id") }
  const ours = ourCallIn(field)
  if (ours) return { ...call, ...effectOfOurTool(ours.name, ours.input) }
  // Other skills can run commands and grant tools as they load. Ours is only text.
  if (tool === "Skill" && input("skill") === SKILL) return { ...call, effect: "ours_to_allow" }
  if (ONLY_READS.has(tool)) return { ...call, effect: "reads" }
  if (tool === "CronCreate" || tool === "ScheduleWakeup") return { ...call, effect: "acts", schedules: input("prompt") }
  const command = input("command")
  if (!command) return { ...call, effect: "acts", writes: [input("file_path"), input("notebook_path")].filter(Boolean) }
  // Any tool may take a `command`.
  return { ...call, ...effectOfCommand(command, tool === "Bash") }
}
