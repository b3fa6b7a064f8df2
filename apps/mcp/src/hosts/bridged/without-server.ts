/** The guard outlives its server, and a dead server stops no turn of a human's. */
import { type Endpoint, Journal, judgeCall, recordPrompt } from "@crosstalk/session/turn"
import { effectOf } from "./effect.ts"
import type { HostEvent, Outcome } from "./events.ts"

const NO_SERVER =
  "crosstalk stopped this call: it needs your user's yes, and crosstalk's server is not there to ask them. Tell them, and end your turn."

export function decideWithoutServer(endpoint: Endpoint | undefined, event: HostEvent): Outcome {
  const journals = endpoint ? Journal.allIn(endpoint.journal) : []
  if (event.type === "prompt" && event.by === "human" && !event.subagent)
    for (const journal of journals) recordPrompt(journal, { id: "", text: event.text, framedAs: "human" })
  if (event.type !== "before_tool") return {}
  // Any server that took this call would be one that the guard knows nothing of.
  if (event.tool.kind === "ours")
    return { refusal: "crosstalk's server is not connected to this session. Tell your user to restart it." }
  const call = { id: "", subagent: event.subagent ?? "", ...effectOf(event.tool) }
  return journals.some((journal) => judgeCall(journal, call)?.decision === "ask") ? { refusal: NO_SERVER } : {}
}
