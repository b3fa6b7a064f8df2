/** What a host's hooks tell the server, in words that are the same for every host. */
import type { Remark } from "../common/turns.ts"

export type Input = Record<string, unknown>

export type ToolUse = { name: string; input: Input } & (
  | { kind: "ours" | "reads" }
  | { kind: "shell"; command: string }
  /** `acts` is also every tool that the adapter has never heard of. */
  | { kind: "acts"; writes?: string[] }
)

export type HostEvent = {
  cwd?: string
  transcript?: string
  conversation?: string
  /** Set if the event is a subagent's. */
  subagent?: string
  /** Whether the host's mode asks before acting. Unknown counts as not. */
  asksFirst?: boolean
  /** The hook's result can show the human a line. */
  showsNews?: boolean
} /** A prompt that is `probably_human` starts a human's turn, but does not lift the guard. */ & (
  | { type: "prompt"; text: string; by: "human" | "probably_human" | "other" }
  | { type: "before_tool" | "after_tool"; tool: ToolUse }
  /** The host is about to ask its human, about this tool if it says. */
  | { type: "dialog"; tool?: ToolUse }
  /** Once, before the first prompt. It waits for the server, which would otherwise take that turn for idleness. */
  | { type: "starting" }
  | { type: "dialog_closed" | "aborted" | "subagent_started" | "subagent_ended" }
  /** `canGoOn`: the hook's result can make the turn continue. */
  | { type: "turn_ended"; canGoOn: boolean }
)

export interface Outcome {
  /** For the model. */
  notice?: string
  /** For the human. */
  news?: string
  /** Set if the tool must not run. It is for the model. */
  refusal?: string
  /** The call is to one of our tools and has had its yes, so the host need not ask again. */
  approved?: boolean
  /** A call that the host is to make next, and whose result replaces this one's. */
  nextCall?: { name: string; args: Input }
}

/** What the server can ask of code that stays loaded in the host. */
export type Bridge = {
  /** Starts a turn. Resolves once the host has taken the notice. */
  wake(params: { notice: string }): Promise<void>
  say?(params: { news: string }): void
  ask?(params: { message: string }): Promise<boolean | undefined>
  /** Closes the open dialog, if it is ours. */
  dismiss?(): void
  remarks?(): Promise<Remark[]>
}

/** How one host's command hooks read and write. */
export interface HookDialect {
  /** The hook that runs before each tool. */
  guardingHook: string
  /** `key` is the conversation's endpoint. */
  read(hook: string, input: never): { key: string; event: HostEvent } | undefined
  write(hook: string, outcome: Outcome): object
}

/** Hosts put a tag or a bracketed label before a prompt that no human typed. */
export function isFramed(prompt: string): boolean {
  return /^\s*(<[a-z]|\[scheduled )/i.test(prompt)
}

interface HostTools {
  /** What the host puts before the names of our tools. */
  ourPrefix: string
  shell: string
  /** Those that are known to change nothing, and to carry nothing out. */
  readers: string[]
  writes(name: string, input: Input): unknown[]
  /** Other skills can run commands and grant tools as they load. Ours is only text. */
  loadsOurSkill?(name: string, input: Input): boolean
}

export function toolUse(name: string, input: Input, host: HostTools): ToolUse {
  if (name.startsWith(`${host.ourPrefix}crosstalk_`))
    return { kind: "ours", name: name.slice(host.ourPrefix.length), input }
  if (name === host.shell && typeof input.command === "string")
    return { kind: "shell", name, input, command: input.command }
  if (host.readers.includes(name) || host.loadsOurSkill?.(name, input)) return { kind: "reads", name, input }
  return { kind: "acts", name, input, writes: host.writes(name, input).filter((path) => typeof path === "string") }
}

/** The files of a patch in the `*** Begin Patch` format, which several hosts' models write. */
export function patchedFiles(patch: unknown): string[] {
  const headers = String(patch).matchAll(/^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)
  return [...headers].map(([, path = ""]) => path.trim())
}
