import { type Account, loadLazyParts } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { failure } from "@crosstalk/protocol"
import { AgentSession } from "@crosstalk/session"
import type { Timing } from "@crosstalk/session/timing"
import { answerHook } from "./hosts/claude/hooks.ts"
import { ClaudeHost } from "./hosts/claude/host.ts"
import { runCommand, terminalForm } from "./hosts/claude/slash/run.ts"
import { keepPluginsFresh } from "./plugin/keep-fresh.ts"
import { projectFolder } from "./roots.ts"
import type { Call, HostLine, ToolResult } from "./stdio.ts"
import { HOOK_TOOL } from "./tools/catalogue.ts"
import { toolHandlers } from "./tools/handlers.ts"
import { Tools } from "./tools/tools.ts"

await loadLazyParts()

/** Joins a host's tool calls and hooks to one session. */
export class Agent {
  readonly #settings: Settings
  readonly #host: ClaudeHost
  readonly #session: AgentSession
  readonly #tools: Tools
  readonly #calls = new Set<Promise<unknown>>()
  readonly #stopRefreshing: () => void

  static async start(settings: Settings, line: HostLine, timing: Timing): Promise<Agent> {
    const agent = new Agent({ ...settings, folder: await projectFolder(line, settings.folder) }, line, timing)
    line.onRootsChanged(async () => agent.#session.isIn(await projectFolder(line, agent.#session.folder)))
    return agent
  }

  private constructor(settings: Settings, line: HostLine, timing: Timing) {
    this.#settings = settings
    this.#host = new ClaudeHost(settings, line)
    this.#session = new AgentSession(settings, this.#host, timing)
    this.#tools = new Tools(toolHandlers(this.#session, this.#host, timing.foregroundMs), this.#session)
    this.#stopRefreshing = keepPluginsFresh(settings.home, (line) => this.#session.addNews(line))
  }

  async call(name: string, args: unknown, context: Call): Promise<ToolResult> {
    if (name === HOOK_TOOL) {
      // The host cancelled this hook while the process was stalled, so its event is stale and must not be recorded.
      if (context.over.aborted) return { text: "{}" }
      const runCommand = (command: string, typed: string): Promise<string | undefined> =>
        this.#command(command, typed, context)
      return {
        text: JSON.stringify(
          await answerHook(args, { session: this.#session, host: this.#host, home: this.#settings.home, runCommand }),
        ),
      }
    }
    const call = this.#tools.call(name, args, context)
    this.#calls.add(call)
    return call.finally(() => this.#calls.delete(call))
  }

  close(): Promise<void> {
    this.#stopRefreshing()
    return this.#session.close(() => Promise.all(this.#calls))
  }

  async #command(name: string, typed: string, { over }: Call): Promise<string | undefined> {
    const { home, folder } = this.#settings
    const insist = async (question: string): Promise<void> => {
      const answer = await this.#host.askHuman(question, over)
      if (answer) return
      const otherWay = `If no dialog was shown, run this in a terminal: crosstalk ${terminalForm(name)}`
      throw failure(
        "not_agreed",
        `You did not accept, so nothing was changed.${answer === undefined ? ` ${otherWay}` : ""}`,
      )
    }
    const account = (): Account => this.#session.joined().account
    return runCommand(name, typed, { home, folder, insist, account })
  }
}
