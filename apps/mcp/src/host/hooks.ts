import type { Client } from "@crosstalk/client"
import { SECOND_MS, type SessionState } from "@crosstalk/protocol"
import * as z from "zod"
import { isCommand } from "../commands/slash.ts"
import { TOOL_PREFIX } from "../plugin/names.ts"
import type { Announcer } from "../wake/announcer.ts"
import { within } from "../within.ts"
import { GUARDED_FIELDS, guard, type Situation, type ToolCall } from "./guard.ts"
import type { Prompts } from "./prompts.ts"
import type { Turn } from "./turn.ts"

/** The end of a turn waits this long for the relay to release held mail. After that, it comes as a wake. */
const RELEASE_PATIENCE_MS = SECOND_MS

const SHOWS_NEWS = ["UserPromptSubmit", "PostToolBatch", "Stop"]

/** The host sends every field as a string, and an absent one as "". */
const field = z.string().catch("")
const HookInput = z.object({
  event: field,
  prompt: field,
  agent_id: field,
  tool_name: field,
  transcript_path: field,
  session_id: field,
  command_name: field,
  command_args: field,
})
type HookInput = z.infer<typeof HookInput> & { call: ToolCall }

export interface HookContext {
  turn: Turn
  /** Set if permission prompts are relayed. */
  prompts: Prompts | undefined
  /** Both are undefined until there is an identity. */
  client: Client | undefined
  announcer: Announcer | undefined
  publish(): Promise<void>
  tell(line: string): void
  onConversation(id: string): void
  takeNews(): string[]
  peekNews(): string[]
  runCommand(name: string, typed: string): Promise<string | undefined>
}

/** Answers one hook with the JSON that Claude Code expects. Only `Stop` and a command wait for the relay. */
export async function answerHook(args: unknown, context: HookContext): Promise<object> {
  const input = parseHook(args)
  const { turn, announcer } = context
  if (input.session_id) context.onConversation(input.session_id)
  if (!input.agent_id) turn.transcript = input.transcript_path || turn.transcript
  turn.wakeable = true
  // It is the bell, so a wake may be under way that must not be recalled.
  // The host shows this message for five seconds, to a human who may be away, so the news is kept as well.
  if (input.event === "FileChanged") return { systemMessage: newsLines(context.peekNews()) }
  if (input.event === "UserPromptExpansion") return answerCommand(input, context)
  // A command of ours starts no turn, so a notice that rode on it would be lost.
  if (input.event === "UserPromptSubmit" && isCommand(input.prompt)) return {}
  const answer = (): Promise<object | undefined> => specificOutput(input, context)
  const output = await (announcer ? announcer.duringHook(answer) : answer())
  context.publish()
  return {
    hookSpecificOutput: output && { hookEventName: input.event, ...output },
    systemMessage: SHOWS_NEWS.includes(input.event) && !input.agent_id ? newsLines(context.takeNews()) : undefined,
  }
}

async function answerCommand(input: HookInput, context: HookContext): Promise<object> {
  const result = await context.runCommand(input.command_name, input.command_args)
  if (result === undefined) return {}
  // Typed by its short name, it has passed for an ordinary prompt.
  if (!isCommand(input.prompt)) context.turn.state = "idle"
  context.publish().then(() => context.announcer?.wakeIfDue())
  // `continue: false` reads better on the screen, but the host then shows the text to the model in its next turn.
  return {
    decision: "block",
    reason: [result, newsLines(context.takeNews())].filter(Boolean).join("\n"),
    hookSpecificOutput: { hookEventName: input.event, suppressOriginalPrompt: true },
  }
}

async function specificOutput(
  input: HookInput,
  { turn, prompts, client, announcer, publish, tell }: HookContext,
): Promise<object | undefined> {
  const fromSubagent = input.agent_id !== ""
  const announce = (
    state: SessionState,
    startsPeersTurn: boolean,
    free = false,
  ): { additionalContext: string } | undefined => {
    const notice = announcer?.announce(state, free)
    if (notice && startsPeersTurn) turn.wokenBy(notice.senders)
    return notice?.context ? { additionalContext: notice.context } : undefined
  }

  switch (input.event) {
    case "UserPromptSubmit": {
      const byHuman = turn.prompted(input.prompt)
      const whileAway = byHuman && client?.away.take()
      if (whileAway) tell(whileAway)
      if (byHuman) announcer?.gate.humanPrompted()
      return announce("idle", !byHuman, byHuman)
    }
    case "PreToolUse":
      if (!fromSubagent) turn.state = "busy"
      return guard(input.call, await situationOf(input.call, turn, client))
    case "PermissionRequest":
      turn.state = "waiting"
      prompts?.opened(input.agent_id)
      return undefined
    case "PostToolBatch":
      prompts?.settled(input.agent_id)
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

function parseHook(args: unknown): HookInput {
  const input = HookInput.parse(args)
  const fields = GUARDED_FIELDS.map((name) => [
    name,
    field.parse((args as Record<string, unknown>)[`tool_input.${name}`]),
  ])
  return { ...input, call: { tool: input.tool_name, ...Object.fromEntries(fields) } }
}

async function situationOf({ tool, message_id }: ToolCall, turn: Turn, client: Client | undefined): Promise<Situation> {
  const trusted = (person: string): boolean => client?.trust.has(person) ?? false
  const answered =
    client && tool === `${TOOL_PREFIX}crosstalk_answer`
      ? (client.inbox.recent(message_id) ?? (await within(SECOND_MS, client.inbox.get(message_id))))
      : undefined
  return {
    turn:
      !turn.unattended && turn.movers.size === 0
        ? "attended"
        : [...turn.movers].every(trusted)
          ? "trusted"
          : "unattended",
    answersTrustedAsk:
      answered?.message.kind === "ask" && answered.standing === "peer" && trusted(answered.message.sender),
  }
}

function newsLines(news: string[]): string | undefined {
  return news.map((line) => `crosstalk: ${line}`).join("\n") || undefined
}
