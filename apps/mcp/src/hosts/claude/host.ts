import { logged } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { badInput, failure, type SessionState } from "@crosstalk/protocol"
import type { AgentSession, Host, Waker } from "@crosstalk/session"
import { Journal, runFolder } from "@crosstalk/session/turn"
import { standInToolServer } from "../../stand-in-server.ts"
import type { Call, HostLine, ToolResult } from "../../stdio.ts"
import { HOOK_TOOL } from "../../tools/catalogue.ts"
import type { Adapter } from "../common/adapter.ts"
import { type Ask, askInForm, Dialogs } from "../common/dialog.ts"
import { HOST_NAMES } from "../common/names.ts"
import { claudeHeadless } from "./headless.ts"
import { answerHook, type HookState } from "./hooks.ts"
import { probeState } from "./probe.ts"
import { isEmbedded, isHeadless } from "./program.ts"
import { Prompts } from "./prompts.ts"
import { runCommand, terminalForm } from "./slash/run.ts"
import { recentTurns } from "./transcript.ts"
import { ChannelWaker, HookWaker } from "./wakers.ts"

/** Claude Code shows four lines of a dialog's message, and cuts each at the terminal's edge. It never wraps. */
const DIALOG_ROWS = 4

export class ClaudeHost implements Adapter, HookState {
  readonly name: string | undefined = HOST_NAMES.claude
  readonly wakesByHook = true
  readonly settings: Settings
  readonly journal: Journal
  readonly headless: boolean
  readonly standIn: Host["standIn"]
  readonly prompts: Prompts | undefined
  transcript: string | undefined
  spawning: string | undefined
  readonly subagentFolders = new Map<string, string>()
  readonly #line: HostLine
  readonly #dialogs: Dialogs

  constructor(settings: Settings, line: HostLine) {
    this.settings = settings
    this.#line = line
    this.journal = Journal.claim(runFolder(settings.home, settings.host.pid))
    this.headless = isHeadless(settings.host)
    this.prompts = settings.approvals && new Prompts(settings.home, settings.host.pid)
    const runHeadless = settings.host.entrypoint ? claudeHeadless(settings) : undefined
    this.standIn = runHeadless && { runHeadless, toolServer: standInToolServer() }
    const inTerminal = line.clientName() === "claude-code" && !isEmbedded(settings.host)
    const ask = inTerminal ? askWithButtons(line) : askInForm(line)
    this.#dialogs = new Dialogs(ask, DIALOG_ROWS, logged(settings.home, "ask in a dialog"))
  }

  attach(): void {}

  close(): void {}

  intercept(name: string, args: unknown, { over }: Call, session: AgentSession): Promise<ToolResult> | undefined {
    if (name !== HOOK_TOOL) return undefined
    // The host cancelled this hook while the process was stalled, so its event is stale and must not be recorded.
    if (over.aborted) return Promise.resolve({ text: "{}" })
    return answerHook(args, {
      ...{ session, host: this, home: this.settings.home },
      runCommand: (command, typed) => this.#command(command, typed, session, over),
    }).then((output) => ({ text: JSON.stringify(output) }))
  }

  waker(onChange: (wakeable: boolean) => void): Waker {
    const { wake, home, host } = this.settings
    if (wake === "channel") return new ChannelWaker(this.#line.sendOnChannel, logged(home, "send on the channel"))
    if (wake !== "hooks")
      throw badInput('CROSSTALK_WAKE must be "hooks" or "channel". Fix it and restart this session.')
    return new HookWaker(home, host.pid, () => onChange(true))
  }

  askHuman(question: string, signal: AbortSignal): Promise<boolean | undefined> {
    return this.#dialogs.ask(question, signal)
  }

  async probe(): Promise<SessionState | undefined> {
    const state = await probeState(this.settings)
    if (state && state !== "waiting") this.prompts?.allSettled()
    return state
  }

  cwdOf({ meta }: Call): string | undefined {
    const call = String(meta["claudecode/toolUseId"])
    const cwd = this.subagentFolders.get(call)
    this.subagentFolders.delete(call)
    return cwd
  }

  turns(count: number): Promise<string> {
    return recentTurns(this.transcript, count)
  }

  #command(name: string, typed: string, session: AgentSession, over: AbortSignal): Promise<string | undefined> {
    const { home, folder } = this.settings
    const insist = async (question: string): Promise<void> => {
      const answer = await this.askHuman(question, over)
      if (answer) return
      const otherWay = `If no dialog was shown, run this in a terminal: crosstalk ${terminalForm(name)}`
      throw failure(
        "not_agreed",
        `You did not accept, so nothing was changed.${answer === undefined ? ` ${otherWay}` : ""}`,
      )
    }
    return runCommand(name, typed, { home, folder, insist, account: () => session.joined().account })
  }
}

/** In a terminal, Claude Code shows every dialog, so its Accept and Decline are a human's. */
function askWithButtons(line: HostLine): Ask {
  return async (message, signal) =>
    ({ accept: true, decline: false, cancel: undefined })[(await line.elicit(message, {}, signal)).action]
}
