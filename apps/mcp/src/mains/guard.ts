/**
 * The guard's command hook: `HOME`. Claude Code lets a tool run if the server's hook times out or has no server, so
 * while a session is guarded this runs beside that hook, and gives the same verdict from the session's journal.
 */
import { json } from "node:stream/consumers"
import { readSettings } from "@crosstalk/client/settings"
import { guard, Journal, recordPrompt, runFolder } from "@crosstalk/session/turn"
import { type Fields, isOurCommand, promptIn } from "../hosts/claude/prompt-input.ts"
import { asText } from "../hosts/common/as-text.ts"

type Input = Record<string, unknown> | undefined

const { home, host } = readSettings(process.argv[2])
const input = await json(process.stdin)
const field: Fields = (path) => asText(path.split(".").reduce((value, key) => (value as Input)?.[key], input))
const journals = Journal.allIn(runFolder(home, host.pid))
const hookEventName = field("hook_event_name")

if (hookEventName === "PreToolUse") {
  const { callIn, ourCallIn, verdictOutput } = await import("../hosts/claude/hook-input.ts")
  const call = callIn(field)
  let verdict = journals.map(({ state }) => guard(state, call)).find((each) => each?.decision === "ask")
  if (verdict && call.attaches) {
    const { withOutgoing } = await import("../hosts/common/outgoing.ts")
    const folder = (!call.subagent && journals[0]?.state.folder) || field("cwd")
    verdict = await withOutgoing(verdict, ourCallIn(field), home, folder)
  }
  if (verdict) console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, ...verdictOutput(verdict) } }))
} else if (!isOurCommand(field)) {
  // So that a dead server cannot keep the guard on a human's own turn.
  for (const journal of journals) recordPrompt(journal, promptIn(field))
}
