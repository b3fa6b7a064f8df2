import { asText } from "../common/as-text.ts"
import { type Effect, effectOfCommand, effectOfOurTool, type InputFields } from "../common/calls.ts"
import type { Input, ToolUse } from "./events.ts"

export function effectOf(tool: ToolUse): Effect {
  if (tool.kind === "shell") return effectOfCommand(tool.command, true)
  if (tool.kind === "acts") return { effect: "acts", writes: tool.writes }
  return tool.kind === "ours" ? effectOfOurTool(tool.name, fieldsOf(tool.input)) : { effect: "reads" }
}

export function fieldsOf(input: Input): InputFields {
  return (name) => asText(input[name]).trim()
}
