import { SKILL, TOOL_PREFIX } from "../plugin/names.ts"
import { catalogue } from "../tools/catalogue.ts"

export interface ToolCall {
  tool: string
  /** What a `Skill` call would load. */
  skill: string
}

export interface Verdict {
  permissionDecision: "allow" | "ask"
  permissionDecisionReason: string
}

/** A list of what is safe, so that a tool we have never heard of is guarded. WebFetch is not here: a URL can carry data out. */
const ONLY_LOOKS = new Set([
  "Read",
  "Grep",
  "Glob",
  "ToolSearch",
  "AskUserQuestion",
  "TodoWrite",
  "TaskList",
  "TaskGet",
  "CronList",
  "ListAgents",
])

const OUR_READERS = new Set(
  Object.entries(catalogue)
    .filter(([, { readOnly }]) => readOnly)
    .map(([name]) => TOOL_PREFIX + name),
)

/** Undefined leaves the decision to the user's own permission settings. */
export function guard({ tool, skill }: ToolCall, unattended: boolean): Verdict | undefined {
  if (OUR_READERS.has(tool))
    return { permissionDecision: "allow", permissionDecisionReason: "It only reads crosstalk mail." }
  // Other skills can run commands and grant tools as they load. Ours is only text.
  if (tool === "Skill" && skill === SKILL)
    return { permissionDecision: "allow", permissionDecisionReason: "It only explains crosstalk." }
  if (!unattended || ONLY_LOOKS.has(tool)) return undefined
  return {
    permissionDecision: "ask",
    permissionDecisionReason: "Another person's crosstalk message started this turn, so this needs your yes.",
  }
}
