/** The guard in a dialog of our own. It only ever stops a call, so the user's mode and deny rules hold as they are. */
import { randomUUID } from "node:crypto"
import { harmless, shortened } from "@crosstalk/client"
import type { AgentSession } from "@crosstalk/session"
import type { Adapter } from "../common/adapter.ts"
import { asText } from "../common/as-text.ts"
import { withOutgoing } from "../common/outgoing.ts"
import { effectOf, fieldsOf } from "./effect.ts"
import type { HostEvent, Outcome, ToolUse } from "./events.ts"

/** Of each field of an edit. Everything else is shown whole. */
const EDIT_CHARS_SHOWN = 200

const DECLINED = "crosstalk stopped this call: your user said no. Do not try another way."
const NEEDS_PROMPT =
  "crosstalk stopped this call: another person's words have reached you, so it needs your user's yes, and none was given. Tell them what you want to do and end your turn. Their next prompt lets you act."
const NEEDS_TERMINAL =
  "crosstalk stopped this call: it gives consent in your user's name, and no yes was given. They can run it in a terminal."

export async function passGate(
  session: AgentSession,
  host: Pick<Adapter, "askHuman" | "settings" | "journal">,
  { tool, subagent = "", cwd = "" }: HostEvent & { tool: ToolUse },
  over: AbortSignal,
): Promise<Outcome> {
  const call = { id: randomUUID(), subagent, ...effectOf(tool) }
  const isOurs = tool.kind === "ours"
  const verdict = await session.onEvent(undefined, async () => session.beforeTool(call, cwd))
  if (verdict?.decision !== "ask") return { approved: isOurs && verdict !== undefined }

  const sending = isOurs && call.attaches ? { name: tool.name, input: fieldsOf(tool.input) } : undefined
  const { reason } = await withOutgoing(verdict, sending, host.settings.home, session.folderFor(undefined, cwd, false))
  const answer = await askDuringTurn(session, host, `${reason}\n${describe(tool)}`, over)
  if (answer === false) return { refusal: DECLINED }
  if (!answer) {
    const wayOn = call.consents ? "Run it in a terminal yourself." : "Your next prompt lets your agent act."
    const news = `Stopped ${tool.name}: it needs your yes, and no dialog got one. ${wayOn}`
    return { refusal: call.consents ? NEEDS_TERMINAL : NEEDS_PROMPT, news }
  }
  // A tool that we do not know may pass words to a subagent.
  session.toolRan(call.id, tool.kind === "acts" && !tool.writes?.length)
  return { approved: isOurs }
}

/** Peers see the session as waiting meanwhile. */
export async function askDuringTurn(
  session: AgentSession,
  host: Pick<Adapter, "askHuman" | "journal">,
  question: string,
  over: AbortSignal,
): Promise<boolean | undefined> {
  await session.onEvent(undefined, async () => recordDialog(session, host))
  const answer = await host.askHuman(harmless(question), over)
  await session.onEvent(undefined, async () => session.dialogClosed())
  return answer
}

/** A subagent can open one while the session is idle, and no event would then make it idle again. */
export function recordDialog(session: AgentSession, { journal }: Pick<Adapter, "journal">): undefined {
  if (journal.state.state === "busy") session.dialogOpened()
}

function describe(tool: ToolUse): string {
  if (tool.kind === "shell") {
    const folder = asText(tool.input.workdir)
    return `Run this command${folder && ` in ${folder}`}?\n${tool.command}`
  }
  const files = (tool.kind === "acts" && tool.writes) || []
  const fields = Object.entries(tool.input).map(
    ([name, value]) => `${name}: ${files.length > 0 ? shortened(asText(value), EDIT_CHARS_SHOWN) : asText(value)}`,
  )
  return [files.length > 0 ? `Change ${files.join(", ")}?` : `Call ${tool.name}?`, ...fields].join("\n")
}
