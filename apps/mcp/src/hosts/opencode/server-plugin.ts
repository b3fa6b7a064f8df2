/** Runs inside OpenCode's server: adds our tools and skill, and reports each event. */
import { randomUUID } from "node:crypto"
import type { Command } from "@crosstalk/session"
import { catalogue } from "../../tools/catalogue.ts"
import { report } from "../bridged/client.ts"
import { type HostEvent, type Input, isFramed, patchedFiles, toolUse } from "../bridged/events.ts"
import { opencodeKey } from "./key.ts"

export interface PluginOptions {
  home: string
  server: Command
  skills: string
  callTimeoutMs: number
}

/** The parts of OpenCode's plugin interface that we use. */
export interface PluginInput {
  directory: string
  client: {
    session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> }
    postSessionIdPermissionsPermissionId(request: {
      path: { id: string; permissionID: string }
      body: { response: "once" }
    }): Promise<unknown>
  }
}
interface Config {
  mcp?: Record<string, object>
  skills?: { paths?: string[] }
  permission?: string | Record<string, unknown>
}
interface BusEvent {
  type: string
  properties: { sessionID: string; id: string; status?: { type: string }; tool?: { callID: string } }
}
interface ToolInput {
  tool: string
  sessionID: string
  callID: string
  args: Input
}
interface Part {
  type: string
  text?: string
  synthetic?: boolean
}

const SERVER = "crosstalk"
const TOOLS = {
  ourPrefix: `${SERVER}_`,
  shell: "bash",
  readers: ["read", "grep", "glob", "list", "lsp", "todoread", "todowrite", "question", "invalid"],
  writes: (name: string, input: Input) =>
    name === "apply_patch" ? patchedFiles(input.patchText) : ["write", "edit"].includes(name) ? [input.filePath] : [],
  loadsOurSkill: (name: string, input: Input) => name === "skill" && input.name === "crosstalk",
}

export function serverPlugin({ client, directory }: PluginInput, options: PluginOptions): object {
  const key = opencodeKey(process.pid, directory)
  const parents = new Map<string, Promise<string | undefined>>()
  /** The conversations that are in a turn, without subagents. */
  const busy = new Set<string>()
  const approvedCalls = new Set<string>()
  /** OpenCode does not wait for its event hook, and the order of events matters. */
  let reported: Promise<unknown> = Promise.resolve()
  let started: Promise<unknown> | undefined

  function parentOf(id: string): Promise<string | undefined> {
    const parent = parents.get(id) ?? client.session.get({ path: { id } }).then(({ data }) => data?.parentID)
    parents.set(id, parent)
    return parent
  }

  async function tell(session: string, event: HostEvent): ReturnType<typeof report> {
    return report(options.home, key, { ...event, ...((await parentOf(session)) ? { subagent: session } : {}) })
  }

  async function onEvent({ type, properties: { sessionID, id, status, tool } }: BusEvent): Promise<unknown> {
    if (type === "permission.asked" && approvedCalls.delete(tool?.callID ?? "")) {
      const path = { id: sessionID, permissionID: id }
      return client.postSessionIdPermissionsPermissionId({ path, body: { response: "once" } })
    }
    if (/^(permission|question)\./.test(type))
      return tell(sessionID, { type: type.endsWith(".asked") ? "dialog" : "dialog_closed" })
    const isIdle = status?.type === "idle"
    if (await parentOf(sessionID)) return isIdle && tell(sessionID, { type: "subagent_ended" })
    if (!isIdle) return busy.add(sessionID)
    return busy.delete(sessionID) && busy.size === 0 && tell(sessionID, { type: "turn_ended", canGoOn: false })
  }

  return {
    async config(config: Config) {
      const { server, skills, callTimeoutMs } = options
      const command = [server.command, ...server.args]
      const environment = { CROSSTALK_ENDPOINT: key }
      config.mcp = {
        ...config.mcp,
        [SERVER]: { type: "local", command, environment, timeout: callTimeoutMs, ...enabling(config) },
      }
      config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), skills] }
      const acting = Object.entries(catalogue).flatMap(([name, { readOnly }]) => (readOnly ? [] : name))
      // OpenCode would send with no prompt. The last rule that matches wins, so each of the user's overrides ours.
      const theirs = typeof config.permission === "string" ? { "*": config.permission } : config.permission
      const ours = acting.map((name) => TOOLS.ourPrefix + name).filter((name) => !theirs?.[name])
      config.permission = { ...Object.fromEntries(ours.map((name) => [name, "ask"])), ...theirs }
    },

    async event({ event }: { event: BusEvent }) {
      if (/^(session\.status|(permission|question)\.(asked|replied|rejected))$/.test(event.type))
        reported = reported.then(() => onEvent(event)).catch(() => {})
    },

    async "shell.env"(_input: unknown, { env }: { env: Record<string, string> }) {
      env.CROSSTALK_ENDPOINT = key
    },

    async "chat.message"({ sessionID }: { sessionID: string }, output: { message: { id: string }; parts: Part[] }) {
      started ??= tell(sessionID, { type: "starting" })
      await Promise.all([started, reported])
      if (await parentOf(sessionID)) return void (await tell(sessionID, { type: "subagent_started" }))
      const textOf = (parts: Part[]): string => parts.flatMap(({ text }) => text ?? []).join("\n")
      const typed = textOf(output.parts.filter(({ synthetic }) => !synthetic))
      // One guard covers all conversations, so it must hold while another is in a turn.
      const isAlone = [...busy].every((id) => id === sessionID)
      const by = !typed || isFramed(typed) ? "other" : isAlone ? "human" : "probably_human"
      const text = typed || textOf(output.parts)
      const { notice } = await tell(sessionID, { type: "prompt", text, by, conversation: sessionID })
      const ids = { id: `prt_${randomUUID()}`, sessionID, messageID: output.message.id }
      if (notice) output.parts.push({ ...ids, type: "text", text: notice, synthetic: true })
    },

    async "tool.execute.before"({ tool, sessionID, callID }: ToolInput, { args }: { args: Input }) {
      await reported
      const { refusal, approved } = await tell(sessionID, {
        type: "before_tool",
        tool: toolUse(tool, args ?? {}, TOOLS),
      })
      if (refusal) throw new Error(refusal)
      if (approved) approvedCalls.add(callID)
    },

    /** A built-in tool's result is `output`, and an MCP tool's is `content`. */
    async "tool.execute.after"(
      { tool, sessionID, callID, args }: ToolInput,
      result?: { output?: string; content?: Part[] },
    ) {
      approvedCalls.delete(callID)
      if (!result) return
      const { notice } = await tell(sessionID, { type: "after_tool", tool: toolUse(tool, args ?? {}, TOOLS) })
      if (notice && result.content) result.content.push({ type: "text", text: notice })
      else if (notice) result.output += `\n\n${notice}`
    },
  }
}

/** The user's own entry can switch our server off. */
function enabling({ mcp }: Config): object {
  return { enabled: (mcp?.[SERVER] as { enabled?: boolean } | undefined)?.enabled !== false }
}
