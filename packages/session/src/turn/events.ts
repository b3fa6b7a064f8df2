/** What a host's events do to the journal. The server and a hook that stands in for a dead one share this. */
import { guard, type ToolCall, type Verdict } from "./guard.ts"
import type { Journal } from "./journal.ts"
import type { Prompter, TurnState } from "./state.ts"

/** Long enough to recognise a scheduled prompt, and shorter than the host's own truncation. */
const SCHEDULED_CHARS = 200

export interface Prompt {
  /** Empty if the host gives none. */
  id: string
  text: string
  /** What the host's framing says. `human` is a prompt with none. */
  framedAs: Exclude<Prompter, "notice">
}

/** Only a prompt that is known to be a human's may lift the guard. */
function prompterOf({ scheduled }: TurnState, { text, framedAs }: Prompt): Prompter {
  if (text.includes("<crosstalk>") && /nonce=[0-9a-v]{16}/.test(text)) return "notice"
  const typed = startOf(text)
  return framedAs === "human" && typed && scheduled.includes(typed) ? "other" : framedAs
}

export function recordPrompt(journal: Journal, prompt: Prompt): Prompter {
  const by = prompterOf(journal.state, prompt)
  journal.record({ type: "prompted", by, id: prompt.id, at: Date.now() })
  return by
}

export function judgeCall(journal: Journal, call: ToolCall): Verdict | undefined {
  if (call.subagent) journal.record({ type: "subagent_seen", id: call.subagent, informed: call.showsMail ?? false })
  // Recorded now as well as at the turn's end, since a turn that Esc or a failure stops reports no end.
  if (call.schedules)
    journal.record({ type: "changed", to: { scheduled: [...journal.state.scheduled, startOf(call.schedules)] } })
  const verdict = guard(journal.state, call)
  if (verdict?.decision === "ask" && call.id) journal.record({ type: "questioned", call: call.id })
  return verdict
}

export function startOf(prompt: string): string {
  return prompt.trim().slice(0, SCHEDULED_CHARS)
}
