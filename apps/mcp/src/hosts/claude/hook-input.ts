/** Claude Code's hook input, in the session's terms. The server and the guard's command hook both read it here. */
import { homedir } from "node:os"
import { effectOfShell } from "@crosstalk/commands"
import { hashOf } from "@crosstalk/protocol"
import type { Prompt, ToolCall, Verdict } from "@crosstalk/session/turn"
import { catalogue } from "../../tools/catalogue.ts"
import { PLUGIN, SKILL, SLASH_COMMANDS, TOOL_PREFIX } from "./names.ts"

/** The fields of a tool's input that a verdict can turn on. */
export const GUARDED_FIELDS = [
  "skill",
  "command",
  "prompt",
  "file_path",
  "notebook_path",
  "folder",
  "to",
  "message_id",
  "outcome",
  "slices",
] as const

/** Gives a field by its path, such as `tool_input.command`: JSON unless it is a string, and "" if it is absent. */
export type Fields = (path: string) => string

/** A list of what is safe, so that a tool we have never heard of is guarded. WebFetch is not here: a URL can carry data out. */
const ONLY_READS = new Set([
  ...["Read", "Grep", "Glob", "LSP", "ListMcpResourcesTool", "ReadMcpResourceTool", "TaskOutput"],
  ...["ToolSearch", "AskUserQuestion", "TodoWrite", "TaskList", "TaskGet", "CronList", "ListAgents"],
])
const OUR_READERS = new Set(
  Object.entries(catalogue).flatMap(([name, { readOnly }]) => (readOnly ? TOOL_PREFIX + name : [])),
)
const SHOWS_MAIL = ["crosstalk_read", "crosstalk_read_slice"].map((name) => TOOL_PREFIX + name)
const MAX_COMMAND_CHARS = 2000
const MAX_PATHS = 10
const MODES_THAT_ASK = ["", "default", "manual", "plan"]

/** An editor puts these before what its human typed. */
const EDITOR_CONTEXT = /^(\s*<(ide_\w+)>.*?<\/\2>)+/s
/** The host frames a prompt that is not its human's in a tag, as the start of the prompt or of one of its lines. */
const FRAMED = /^\s*<[a-z<]/i
const FRAMED_LINE = /^<[a-z]+-(message|notification|reminder)[\s>]|^<channel\s/im

export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? undefined) || ""
}

export function asksFirst(field: Fields): boolean {
  return MODES_THAT_ASK.includes(field("permission_mode"))
}

/** A `/crosstalk:` command starts no turn. It must begin the prompt, where a peer's words never appear. */
export function isOurCommand(field: Fields): boolean {
  return SLASH_COMMANDS.some((verb) => /^\s*\/(\S+)/.exec(field("prompt"))?.[1] === `${PLUGIN}:${verb}`)
}

export function verdictOutput(verdict: Verdict | undefined): object | undefined {
  return verdict && { permissionDecision: verdict.decision, permissionDecisionReason: verdict.reason }
}

export function promptIn(field: Fields): Prompt {
  const text = field("prompt")
  const typed = text.replace(EDITOR_CONTEXT, "")
  const framed = FRAMED.test(typed) || FRAMED_LINE.test(typed)
  const framedAs = !framed ? "human" : /^<(cross-session|teammate)-message\s/m.test(typed) ? "own_session" : "other"
  // A prompt that joins a running turn has that turn's id.
  const id = field("prompt_id") && hashOf(field("prompt_id") + text).slice(0, 16)
  return { id, text, framedAs }
}

export function callIn(field: Fields): ToolCall {
  const tool = field("tool_name")
  const input = (name: (typeof GUARDED_FIELDS)[number]): string => field(`tool_input.${name}`).trim()
  const call = { id: field("tool_use_id"), subagent: field("agent_id") }
  if (OUR_READERS.has(tool)) return { ...call, effect: "ours_to_allow", showsMail: SHOWS_MAIL.includes(tool) }
  // Other skills can run commands and grant tools as they load. Ours is only text.
  if (tool === "Skill" && input("skill") === SKILL) return { ...call, effect: "ours_to_allow" }
  if (ONLY_READS.has(tool)) return { ...call, effect: "reads" }

  if (tool.startsWith(TOOL_PREFIX)) {
    const name = tool.slice(TOOL_PREFIX.length)
    const outcome = input("outcome").toLowerCase()
    const carries = !/^(|\[\s*\]|null)$/.test(input("slices")) || name === "crosstalk_handoff" || outcome === "done"
    const answers = name === "crosstalk_answer" && /^(|null|answer|decline)$/.test(outcome)
    return {
      ...{ ...call, effect: "acts", attaches: carries && !isOwnSession(input("to")) },
      answers: answers ? input("message_id").toLowerCase().replace(/^id=/, "") : undefined,
    }
  }
  if (tool === "CronCreate" || tool === "ScheduleWakeup") return { ...call, effect: "acts", schedules: input("prompt") }
  const command = input("command")
  if (!command) return { ...call, effect: "acts", writes: [input("file_path"), input("notebook_path")].filter(Boolean) }
  const { onlyReads, consents, attachesFor } = effectOfShell(command)
  return {
    ...call,
    // Any tool may take a `command`, but only this one is known to run it as a POSIX shell does, and do no more.
    effect: onlyReads && tool === "Bash" ? "reads" : "acts",
    showsMail: /crosstalk/i.test(command) && /\b(read|slice|watch)\b/.test(command),
    names: onlyReads ? [] : pathsIn(command),
    consents,
    attaches: !attachesFor.every(isOwnSession),
  }
}

/** Words that look like paths. A wrong guess costs only a question about which checkout is meant. */
function pathsIn(command: string): string[] {
  const words = command.slice(0, MAX_COMMAND_CHARS).match(/"[^"]*"|'[^']*'|(?:\\ |[^\s"'=;&|<>()])+/g) ?? []
  return words
    .filter((word) => word.includes("/"))
    .slice(0, MAX_PATHS)
    .map((word) =>
      word
        .replace(/^["']|["']$/g, "")
        .replaceAll("\\ ", " ")
        .replace(/^~(?=\/)/, () => homedir()),
    )
}

function isOwnSession(address: string): boolean {
  return /^@?me\s*\/[^,]*$/i.test(address)
}
