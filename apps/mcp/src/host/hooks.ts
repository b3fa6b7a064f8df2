import { SECOND_MS, type SessionState } from "@crosstalk/protocol"
import * as z from "zod"
import type { Announcer } from "../wake/announcer.ts"
import { within } from "../within.ts"
import { guard } from "./guard.ts"
import type { Turn } from "./turn.ts"

/** The end of a turn waits this long for the relay to release held mail. After that, it comes as a wake. */
const RELEASE_PATIENCE_MS = SECOND_MS

/** The host sends every field as a string, and an absent one as "". */
const field = z.string().catch("")
const HookInput = z.object({
  event: field,
  prompt: field,
  agent_id: field,
  tool_name: field,
  "tool_input.skill": field,
})
type HookInput = z.infer<typeof HookInput>

export interface HookContext {
  turn: Turn
  /** Undefined until there is an identity. */
  announcer: Announcer | undefined
  publish(): Promise<void>
  takeNews(): string[]
}

/** Answers one hook with the JSON that Claude Code expects. Only `Stop` waits for the relay. */
export async function answerHook(args: unknown, context: HookContext): Promise<object> {
  const input = HookInput.parse(args)
  const { turn, announcer } = context
  turn.wakeable = true
  const answer = (): Promise<object | undefined> => specificOutput(input, context)
  const output = await (announcer ? announcer.duringHook(answer) : answer())
  context.publish()
  const news = input.event === "UserPromptSubmit" || input.event === "Stop" ? context.takeNews() : []
  return {
    hookSpecificOutput: output && { hookEventName: input.event, ...output },
    systemMessage: news.map((line) => `crosstalk: ${line}`).join("\n") || undefined,
  }
}

async function specificOutput(
  input: HookInput,
  { turn, announcer, publish }: HookContext,
): Promise<object | undefined> {
  const fromSubagent = input.agent_id !== ""
  const announce = (state: SessionState, startsPeersTurn: boolean): { additionalContext: string } | undefined => {
    const notice = announcer?.announce(state)
    if (notice && startsPeersTurn) turn.wokenByPeer()
    return notice?.context ? { additionalContext: notice.context } : undefined
  }

  switch (input.event) {
    case "UserPromptSubmit":
      return announce("idle", !turn.prompted(input.prompt))
    case "PreToolUse":
      if (!fromSubagent) turn.state = "busy"
      return guard({ tool: input.tool_name, skill: input["tool_input.skill"] }, turn.unattended)
    case "PermissionRequest":
      turn.state = "waiting"
      return undefined
    case "PostToolBatch":
      // A subagent would swallow the notice, and a background one runs while the session is idle.
      if (fromSubagent) return undefined
      turn.state = "busy"
      return announce("busy", false)
    case "Stop": {
      turn.state = "idle"
      await within(RELEASE_PATIENCE_MS, publish())
      const output = announce("idle", true)
      if (output) turn.state = "busy"
      return output
    }
    case "StopFailure":
      turn.state = "idle"
      return undefined
    default:
      return undefined
  }
}
