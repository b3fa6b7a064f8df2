import type { Settings } from "@crosstalk/client/settings"
import { AgentSession } from "@crosstalk/session"
import type { Timing } from "@crosstalk/session/timing"
import { adapterFor } from "./hosts/adapters.ts"
import type { Adapter } from "./hosts/common/adapter.ts"
import { keepPluginsFresh } from "./plugin/keep-fresh.ts"
import { projectFolder } from "./roots.ts"
import type { Call, HostLine, ToolResult } from "./stdio.ts"
import { toolHandlers } from "./tools/handlers.ts"
import { Tools } from "./tools/tools.ts"

/** Joins a host's tool calls and hooks to one session. */
export class Agent {
  readonly #host: Adapter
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
    this.#host = adapterFor(settings, line)
    this.#session = new AgentSession(this.#host.settings, this.#host, timing)
    this.#host.attach(this.#session)
    this.#tools = new Tools(toolHandlers(this.#session, this.#host, timing.foregroundMs), this.#session)
    this.#stopRefreshing = keepPluginsFresh(settings.home, (line) => this.#session.addNews(line))
  }

  async call(name: string, args: unknown, context: Call): Promise<ToolResult> {
    const intercepted = this.#host.intercept(name, args, context, this.#session)
    if (intercepted) return intercepted
    const call = this.#tools.call(name, args, context)
    this.#calls.add(call)
    return call.finally(() => this.#calls.delete(call))
  }

  close(): Promise<void> {
    this.#stopRefreshing()
    this.#host.close()
    return this.#session.close(() => Promise.all(this.#calls))
  }
}
