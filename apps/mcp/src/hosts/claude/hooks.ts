import { parseJson } from "@crosstalk/protocol"
import type { AgentSession } from "@crosstalk/session"
import * as z from "zod"
import { asText } from "../common/as-text.ts"
import { newsLines } from "../common/news.ts"
import { withOutgoing } from "../common/outgoing.ts"
import { asksFirst, callIn, ourCallIn, verdictOutput } from "./hook-input.ts"
import { TOOL_PREFIX } from "./names.ts"
import { type Fields, isOurCommand, promptIn } from "./prompt-input.ts"
import type { Prompts } from "./prompts.ts"

const SHOWS_NEWS = ["UserPromptSubmit", "PostToolBatch", "Stop"]
const GIVES_MODE = [...SHOWS_NEWS, "PreToolUse"]

const Tasks = z.array(z.object({ status: z.string().optional() }))
const Crons = z.array(z.object({ prompt: z.string().catch("") }))
const FINISHED = /^(completed|failed|killed|stopped|cancelled)$/

/** What the hooks find out, for the adapter. */
export interface HookState {
  /** Set if permission prompts are relayed. */
  readonly prompts: Prompts | undefined
  transcript: string | undefined
  /** The call that is about to start a subagent. */
  spawning: string | undefined
  /** Where the subagent that is about to make each call works. */
  readonly subagentFolders: Map<string, string>
}

interface HookContext {
  session: AgentSession
  host: HookState
  home: string
  runCommand(name: string, typed: string): Promise<string | undefined>
}

/** Answers one hook with the JSON that Claude Code expects. */
export async function answerHook(args: unknown, context: HookContext): Promise<object> {
  const { session, host } = context
  const field = fieldsOf(args)
  const event = field("event")
  const mainAgent = !field("agent_id")
  session.conversationIs(field("session_id"))
  session.hostIsListening()
  if (mainAgent && field("cwd")) session.isIn(field("cwd"))
  if (mainAgent) host.transcript = field("transcript_path") || host.transcript
  // Ringing the bell fires this event, so a wake may be in progress. Skip `onEvent`, which would cancel it. The host
  // shows the message for only five seconds, so the news is kept to be shown again.
  if (event === "FileChanged") return { systemMessage: newsLines(session.news(true)) }
  if (event === "UserPromptExpansion") return answerCommand(field, context)
  // A `/crosstalk:` command never reaches the model, so a notice attached to it would be lost.
  if (event === "UserPromptSubmit" && isOurCommand(field)) return {}

  // A subagent can have a mode of its own.
  const mode = mainAgent && GIVES_MODE.includes(event) ? asksFirst(field) : undefined
  const output = await session.onEvent(mode, () => specificOutput(field, context))
  return {
    hookSpecificOutput: output && { hookEventName: event, ...output },
    systemMessage: mainAgent && SHOWS_NEWS.includes(event) ? newsLines(session.news()) : undefined,
  }
}

async function answerCommand(field: Fields, { session, runCommand }: HookContext): Promise<object> {
  const result = await runCommand(field("command_name"), field("command_args"))
  if (result === undefined) return {}
  await session.onEvent(undefined, async () => {
    session.commandRan()
    // A command typed without `crosstalk:` was recorded as an ordinary prompt, but starts no turn.
    if (!isOurCommand(field)) session.turnAborted()
  })
  // `continue: false` reads better on the screen, but the host then shows the text to the model in its next turn.
  return {
    decision: "block",
    reason: [result, newsLines(session.news())].filter(Boolean).join("\n"),
    hookSpecificOutput: { hookEventName: field("event"), suppressOriginalPrompt: true },
  }
}

async function specificOutput(field: Fields, { session, host, home }: HookContext): Promise<object | undefined> {
  const agent = field("agent_id")
  const carrying = (notice: string | undefined): object | undefined =>
    notice ? { additionalContext: notice } : undefined
  switch (field("event")) {
    case "UserPromptSubmit":
      return carrying(await session.prompted(promptIn(field)))
    case "PreToolUse": {
      if (field("tool_name") === "Agent") host.spawning = field("tool_use_id")
      if (agent && field("tool_name").startsWith(TOOL_PREFIX))
        host.subagentFolders.set(field("tool_use_id"), field("cwd"))
      const call = callIn(field)
      const verdict = session.beforeTool(call, field("cwd"))
      if (!verdict || !call.attaches) return verdictOutput(verdict)
      return verdictOutput(
        await withOutgoing(verdict, ourCallIn(field), home, session.folderFor(undefined, field("cwd"), false)),
      )
    }
    case "PermissionRequest":
      host.prompts?.opened(agent)
      return void session.dialogOpened()
    // A call that the human refused fires neither of these.
    case "PostToolUse":
    case "PostToolUseFailure":
      return void session.toolRan(field("tool_use_id"), field("tool_name") === "SendMessage")
    case "PostToolBatch":
      host.prompts?.settled(agent)
      if (!agent) host.spawning = undefined
      // A subagent would swallow the notice, and a background one runs while the session is idle.
      return agent ? undefined : carrying(session.boundary())
    case "SubagentStart":
      // The call that starts a subagent may not end for a long time, so its approval is recorded now.
      if (host.spawning) session.toolRan(host.spawning)
      return void session.subagentStarted(agent)
    case "SubagentStop":
      return void session.subagentEnded(agent)
    case "Stop": {
      const tasks = parseJson(Tasks, field("background_tasks")) ?? []
      const scheduled = (parseJson(Crons, field("session_crons")) ?? []).map(({ prompt }) => prompt)
      const background = tasks.some(({ status = "" }) => !FINISHED.test(status))
      return carrying(await session.turnEnded(background, scheduled))
    }
    case "StopFailure":
      return void session.turnAborted()
    default:
      return undefined
  }
}

/** An `mcp_tool` hook names each field by its whole path. */
function fieldsOf(args: unknown): Fields {
  return (path) => asText((args as Record<string, unknown>)[path])
}
