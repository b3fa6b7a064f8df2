import { logged } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import type { SessionState } from "@crosstalk/protocol"
import type { AgentSession } from "@crosstalk/session"
import { isApplied } from "../../plugin/host-files.ts"
import type { Call, ToolResult } from "../../stdio.ts"
import type { HostEvent, Outcome } from "../bridged/events.ts"
import { runsOnePrompt } from "../bridged/headless.ts"
import { BridgedHost } from "../bridged/host.ts"
import { HOST_NAMES } from "../common/names.ts"
import { type Remark, requireTranscript } from "../common/turns.ts"
import { geminiKey } from "./hooks.ts"
import { geminiRemarks, wasCancelled } from "./transcript.ts"
import { WaiterStart, wakeSettings } from "./waiter.ts"

const SUBAGENT_TOOL = "invoke_agent"

export class GeminiHost extends BridgedHost {
  readonly name = HOST_NAMES.gemini
  override readonly headless = runsOnePrompt(this.settings)
  /** Undefined if the settings that a wake needs are off. */
  readonly #waiter: WaiterStart | undefined
  /** A subagent's hooks look like the main agent's. */
  #subagentCalls = 0

  constructor(settings: Settings) {
    super(settings)
    if (!this.headless && wakeSettings(settings).every(isApplied))
      this.#waiter = new WaiterStart(settings.home, settings.host.pid)
  }

  protected start(): void {
    this.publishAs(geminiKey(this.settings.host.pid))
  }

  override intercept(name: string, args: unknown, call: Call, session: AgentSession): Promise<ToolResult> | undefined {
    if (this.#waiter?.holdsBack(name)) return Promise.resolve({ text: "Nothing was done. Call this again." })
    return super.intercept(name, args, call, session)
  }

  override async probe(): Promise<SessionState | undefined> {
    const cancelled =
      this.transcript && (await wasCancelled(this.transcript).catch(logged(this.settings.home, "probe the host")))
    return cancelled ? "idle" : undefined
  }

  /** Gemini CLI has no dialog for a server, and a hook's would override the user's deny rules. */
  protected async showDialog(): Promise<undefined> {}

  /** The waiter can only end. */
  protected override get showsNewsByBridge(): boolean {
    return false
  }

  protected override async handle(event: HostEvent, session: AgentSession, over: AbortSignal): Promise<Outcome> {
    const waiter = this.#waiter
    if (this.bridge) waiter?.connected()
    if (event.type === "prompt" || event.type === "turn_ended") {
      this.#subagentCalls = 0
      waiter?.turnEnded()
    }
    // A hook that keeps the turn going is shown as a failure, so the waiter does it if it can.
    if (event.type === "turn_ended") return super.handle({ ...event, canGoOn: !this.bridge }, session, over)
    if (event.type === "before_tool") {
      if (waiter?.isWaiter(event.tool)) return {}
      const outcome = await super.handle(event, session, over)
      if (event.tool.name === SUBAGENT_TOOL && !outcome.refusal) this.#subagentCalls += 1
      if (!this.bridge && this.#subagentCalls === 0) waiter?.offer(event.tool)
      return outcome
    }
    if (event.type === "after_tool") {
      if (event.tool.name === SUBAGENT_TOOL) this.#subagentCalls -= 1
      const nextCall = waiter?.callAfter(event.tool)
      // Either way, a notice would not reach the main agent.
      if (nextCall || this.#subagentCalls > 0) return { nextCall }
    }
    return super.handle(event, session, over)
  }

  protected remarks(): Promise<Remark[]> {
    return geminiRemarks(requireTranscript(this.transcript))
  }
}
