import { logged } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { badInput, type SessionState } from "@crosstalk/protocol"
import type { Host, Waker } from "@crosstalk/session"
import { standInToolServer } from "../../stand-in-server.ts"
import type { Call, HostLine } from "../../stdio.ts"
import { askInDialog } from "./dialog.ts"
import { claudeHeadless } from "./headless.ts"
import { probeState } from "./probe.ts"
import { isEmbedded, isHeadless } from "./program.ts"
import { Prompts } from "./prompts.ts"
import { recentTurns } from "./transcript.ts"
import { ChannelWaker, HookWaker } from "./wakers.ts"

/** Claude Code. Any other MCP client is served as one whose hooks never fire. */
export class ClaudeHost implements Host {
  readonly headless: boolean
  readonly standIn: Host["standIn"]
  /** Set if permission prompts are relayed. */
  readonly prompts: Prompts | undefined
  transcript: string | undefined
  /** The call that is about to start a subagent. */
  spawning: string | undefined
  /** Where the subagent that is about to make each call works. */
  readonly subagentFolders = new Map<string, string>()
  readonly #settings: Settings
  readonly #line: HostLine
  #asking: Promise<boolean | undefined> = Promise.resolve(undefined)

  constructor(settings: Settings, line: HostLine) {
    this.#settings = settings
    this.#line = line
    this.headless = isHeadless(settings.host)
    this.prompts = settings.approvals && new Prompts(settings.home, settings.host.pid)
    const runHeadless = settings.host.entrypoint ? claudeHeadless(settings) : undefined
    this.standIn = runHeadless && { runHeadless, toolServer: standInToolServer() }
  }

  waker(onReady: () => void): Waker {
    const { wake, home, host } = this.#settings
    if (wake === "channel") return new ChannelWaker(this.#line.sendOnChannel, logged(home, "send on the channel"))
    if (wake !== "hooks")
      throw badInput('CROSSTALK_WAKE must be "hooks" or "channel". Fix it and restart this session.')
    return new HookWaker(home, host.pid, onReady)
  }

  /** One question at a time, so that the parts of two never mix. */
  askHuman(question: string, signal: AbortSignal): Promise<boolean | undefined> {
    const inTerminal = this.#line.clientName() === "claude-code" && !isEmbedded(this.#settings.host)
    this.#asking = this.#asking
      .then(() => askInDialog(this.#line, inTerminal, question, signal))
      .catch(logged(this.#settings.home, "ask in a dialog"))
    return this.#asking
  }

  async probe(): Promise<SessionState | undefined> {
    const state = await probeState(this.#settings)
    if (state && state !== "waiting") this.prompts?.allSettled()
    return state
  }

  /** Undefined unless a subagent made the call. */
  cwdOf({ meta }: Call): string | undefined {
    const call = String(meta["claudecode/toolUseId"])
    const cwd = this.subagentFolders.get(call)
    this.subagentFolders.delete(call)
    return cwd
  }

  turns(count: number): Promise<string> {
    return recentTurns(this.transcript, count)
  }
}
