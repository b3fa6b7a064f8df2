import { TOOL_PREFIX } from "../plugin/names.ts"
import { catalogue } from "../tools/catalogue.ts"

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
])

const OUR_READERS = new Set(
  Object.entries(catalogue)
    .filter(([, { readOnly }]) => readOnly)
    .map(([name]) => TOOL_PREFIX + name),
)

/** Undefined leaves the decision to the user's own permission settings. */
export function guard(tool: string, unattended: boolean): Verdict | undefined {
  if (OUR_READERS.has(tool))
    return { permissionDecision: "allow", permissionDecisionReason: "It only reads crosstalk mail." }
  if (!unattended || ONLY_LOOKS.has(tool)) return undefined
  return {
    permissionDecision: "ask",
    permissionDecisionReason: "Another person's crosstalk message started this turn, so this needs your yes.",
  }
}
