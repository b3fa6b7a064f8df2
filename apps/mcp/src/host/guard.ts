import { SKILL, TOOL_PREFIX } from "../plugin/names.ts"
import { catalogue } from "../tools/catalogue.ts"

/** The fields of a tool's input that a verdict can turn on. The host gives each as a string. */
export const GUARDED_FIELDS = ["skill", "command", "message_id", "outcome", "slices"] as const

export type ToolCall = { tool: string } & Record<(typeof GUARDED_FIELDS)[number], string>

export interface Situation {
  /** Who started this turn: its human, trusted peers alone, or anyone else. */
  turn: "attended" | "trusted" | "unattended"
  /** Whether `message_id` is an ask from a trusted peer. */
  answersTrustedAsk: boolean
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

/**
 * Commands that stand for a human's yes. This stops a model that has been talked into one, not one that hides it.
 * `inbox` prints a token that can consent, and a short `mute` or `focus` ends a longer one.
 */
const CONSENT_COMMAND =
  /crosstalk(\.\w+)?\s+(-\S+\s+)*(join|invite|pair|unpair|trust|take|leave|device|room\s+(?!list)\S+|(un)?mute|focus|(hide|quiet)\s+off|attention|inbox|admin|approve|reconnect|(un)?install|answer\s[^;|&]*accept)\b/i
const SLICE_COMMAND = /crosstalk(\.\w+)?\s+(-\S+\s+)*handoff\b|crosstalk.*\s--(diff|file)\b/is

const allow = (permissionDecisionReason: string): Verdict => ({ permissionDecision: "allow", permissionDecisionReason })
const ask = (permissionDecisionReason: string): Verdict => ({ permissionDecision: "ask", permissionDecisionReason })

/** Undefined leaves the decision to the user's own permission settings. */
export function guard(call: ToolCall, { turn, answersTrustedAsk }: Situation): Verdict | undefined {
  const { tool, skill, outcome } = call
  if (OUR_READERS.has(tool)) return allow("It only reads crosstalk mail.")
  // Other skills can run commands and grant tools as they load. Ours is only text.
  if (tool === "Skill" && skill === SKILL) return allow("It only explains crosstalk.")

  const command = call.command.replace(/\\\r?\n/g, " ").replace(/["'\\]/g, "")
  if (CONSENT_COMMAND.test(command)) return ask("This crosstalk command gives consent in your name.")
  const attaches = tool.startsWith(TOOL_PREFIX)
    ? !/^(|\[\]|null)$/.test(call.slices) || tool === `${TOOL_PREFIX}crosstalk_handoff`
    : SLICE_COMMAND.test(command)
  if (attaches && turn !== "attended") return ask("This sends files or code, in a turn that you did not start.")

  if (turn === "unattended") {
    return ONLY_LOOKS.has(tool)
      ? undefined
      : ask("Another person's crosstalk message started this turn, so this needs your yes.")
  }
  const textOnlyAnswer = answersTrustedAsk && !attaches && /^(|answer|decline)$/.test(outcome)
  return textOnlyAnswer ? allow("It answers, in words alone, a question from someone whom you trust.") : undefined
}
