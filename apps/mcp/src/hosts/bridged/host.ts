import { logFailure, logged, tryWrite } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { SECOND_MS, type SessionState } from "@crosstalk/protocol"
import type { AgentSession, Host, Waker } from "@crosstalk/session"
import { isGuarded, type Journal } from "@crosstalk/session/turn"
import type { Call, ToolResult } from "../../stdio.ts"
import type { Adapter } from "../common/adapter.ts"
import { type Ask, Dialogs } from "../common/dialog.ts"
import { newsLines } from "../common/news.ts"
import { lastTurns, type Remark } from "../common/turns.ts"
import type { HostEvent, Outcome } from "./events.ts"
import { passGate, recordDialog } from "./gate.ts"
import type { Rpc } from "./rpc.ts"
import { EndpointServer } from "./server.ts"
import { RequestWaker } from "./waker.ts"

/** With its frame, a dialog then fits a terminal of 24 rows. */
const DIALOG_ROWS = 12
const REQUEST_PATIENCE_MS = 20 * SECOND_MS

const UNGUARDED =
  "This session's crosstalk hooks are not running, so mail is read only in a turn that your user starts."

/** A host whose hooks reach the server by an endpoint, and which the guard asks in a dialog of its own. */
export abstract class BridgedHost implements Adapter {
  abstract readonly name: string
  readonly wakesByHook = false
  readonly headless: boolean = false
  readonly standIn: Host["standIn"]
  readonly settings: Settings
  readonly journal: Journal
  protected readonly endpoint: EndpointServer
  /** Our code that stays loaded in the host, while it is connected. */
  protected bridge: Rpc | undefined
  protected transcript: string | undefined
  readonly #dialogs: Dialogs
  readonly #subagents = new Set<string>()
  #session: AgentSession | undefined
  #onWakeable: (wakeable: boolean) => void = () => {}
  #heardFromHook = false
  #wakeFailed = false

  constructor(settings: Settings) {
    // Started from Claude Code's shell, a host inherits variables that describe that session.
    const host = { pid: settings.host.pid, entrypoint: undefined, conversation: undefined }
    this.settings = { ...settings, host }
    this.endpoint = new EndpointServer(settings)
    this.journal = this.endpoint.journal
    const ask: Ask = (message, signal) => this.showDialog(message, signal)
    this.#dialogs = new Dialogs(ask, DIALOG_ROWS, logged(settings.home, "ask in a dialog"))
  }

  /** Called once the endpoint is served. */
  protected abstract start(session: AgentSession): void
  protected abstract showDialog(message: string, signal: AbortSignal): Promise<boolean | undefined>
  protected abstract remarks(): Promise<Remark[]>

  attach(session: AgentSession): void {
    this.#session = session
    this.journal.record({ type: "changed", to: { asksFirst: false } })
    this.endpoint.serve({
      event: (event, over) => this.#answer(event, session, over),
      turnedAway: ({ folder }) => this.turnedAway(folder),
      listen: (bridge) => {
        this.bridge = bridge
        bridge.closed.addEventListener("abort", () => {
          if (this.bridge === bridge) this.bridge = undefined
          this.wakeChanged()
        })
        this.wakeChanged()
      },
    })
    this.start(session)
  }

  close(): void {
    this.endpoint.close()
  }

  /** A wake carries no words. If the hooks turn out not to run, it is here that they are kept from the model. */
  intercept(_name: string, _args: unknown, _call: Call, session: AgentSession): Promise<ToolResult> | undefined {
    if (this.#heardFromHook || !session.unattended) return undefined
    this.#giveUpWaking(new Error("its hooks did not run"))
    session.turnAborted()
    return Promise.resolve({ text: UNGUARDED, isError: true })
  }

  waker(onChange: (wakeable: boolean) => void): Waker {
    this.#onWakeable = onChange
    return new RequestWaker({
      isReady: () => this.canWake && !this.#wakeFailed,
      startTurn: (notice) => {
        // Hooks can be switched off at any time, so each wake needs new proof of them.
        this.#heardFromHook = false
        return this.startTurn(notice)
      },
      onStarted: () => this.#session?.turnStarted(),
      onFailure: (error) => this.#giveUpWaking(error),
      nudge: () => this.#showNews(),
    })
  }

  askHuman(question: string, signal: AbortSignal): Promise<boolean | undefined> {
    return this.#dialogs.ask(question, signal)
  }

  async probe(): Promise<SessionState | undefined> {
    return undefined
  }

  turns(count: number): Promise<string> {
    return lastTurns(this.remarks(), count)
  }

  cwdOf(): undefined {}

  protected get canWake(): boolean {
    return this.bridge !== undefined && !this.headless
  }

  /** Call it when `canWake` may have changed. */
  protected wakeChanged(): void {
    this.#onWakeable(this.canWake && !this.#wakeFailed)
  }

  protected async startTurn(notice: string): Promise<void> {
    await this.askBridge("wake", { notice })
  }

  protected askBridge<Result>(
    method: "wake" | "ask" | "remarks",
    params: object = {},
    signal = AbortSignal.timeout(REQUEST_PATIENCE_MS),
  ): Promise<Result> {
    return this.bridge?.request(method, params, signal) ?? Promise.reject(new Error(`${this.name} is not listening`))
  }

  protected publishAs(key: string): void {
    tryWrite(this.settings.home, "publish the session's endpoint", () => this.endpoint.publishAs(key))
  }

  protected turnedAway(_folder: string): void {}

  get #hasSubagents(): boolean {
    return this.#subagents.size > 0
  }

  protected async handle(event: HostEvent, session: AgentSession, over: AbortSignal): Promise<Outcome> {
    if (event.type === "before_tool") return passGate(session, this, event, over)
    // A subagent can have a mode of its own.
    const asksFirst = event.subagent ? undefined : event.asksFirst
    return { notice: await session.onEvent(asksFirst, () => this.#record(event, session)) }
  }

  async #answer(event: HostEvent, session: AgentSession, over: AbortSignal): Promise<Outcome> {
    this.#heardFromHook = true
    if (!event.subagent) {
      session.conversationIs(event.conversation)
      if (event.cwd) session.isIn(event.cwd)
      this.transcript = event.transcript ?? this.transcript
    }
    const outcome = await this.handle(event, session, over)
    // Whatever broke may have been mended, and trying once for each prompt costs little.
    if (event.type === "prompt") this.#wakeFailed = false
    this.wakeChanged()
    if (outcome.news) session.addNews(outcome.news)
    if (!event.showsNews) this.#showNews()
    return { ...outcome, news: event.showsNews && !event.subagent ? newsLines(session.news()) : undefined }
  }

  /** Gives the notice that the hook's result is to carry. */
  async #record(event: HostEvent, session: AgentSession): Promise<string | undefined> {
    if (event.type === "dialog") return recordDialog(session, this)
    if (event.type === "dialog_closed") return void session.dialogClosed()
    // A subagent would swallow a notice, and its prompts are no human's.
    if (event.subagent) return void this.#recordSubagent(event.type, event.subagent, session)
    switch (event.type) {
      case "prompt": {
        const isHuman = event.by === "human" || (event.by === "probably_human" && !isGuarded(this.journal.state))
        return session.prompted({ id: "", text: event.text, framedAs: isHuman ? "human" : "other" })
      }
      case "after_tool":
        return session.boundary()
      case "turn_ended":
        return event.canGoOn
          ? session.turnEnded(this.#hasSubagents, [])
          : void session.turnClosed(this.#hasSubagents, [])
      case "aborted":
        // A subagent that was stopped with the turn may never report its end.
        this.#subagents.clear()
        return void session.turnClosed(false, [])
      default:
        return undefined
    }
  }

  #recordSubagent(type: HostEvent["type"], id: string, session: AgentSession): void {
    if (type === "subagent_started") {
      this.#subagents.add(id)
      session.subagentStarted(id)
    } else if (type === "subagent_ended" || type === "aborted") {
      this.#subagents.delete(id)
      session.subagentEnded(id)
      // These hosts need not start a turn when the last one ends.
      if (this.journal.state.state === "idle") session.turnClosed(this.#hasSubagents, [])
    }
  }

  #showNews(): void {
    const news = this.showsNewsByBridge ? newsLines(this.#session?.news() ?? []) : undefined
    if (news) this.bridge?.notify("say", { news })
  }

  protected get showsNewsByBridge(): boolean {
    return this.bridge !== undefined
  }

  #giveUpWaking(error: unknown): void {
    logFailure(this.settings.home, `wake ${this.name}`, error)
    this.#wakeFailed = true
    this.wakeChanged()
    this.#session?.addNews(
      `${this.name} could not be woken (${(error as Error).message}). Mail lands between steps, or with your next prompt.`,
    )
    this.#showNews()
  }
}
