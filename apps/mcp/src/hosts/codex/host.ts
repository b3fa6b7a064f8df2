import { realpathSync } from "node:fs"
import { setTimeout as pause } from "node:timers/promises"
import { isDeepStrictEqual } from "node:util"
import { logged } from "@crosstalk/client"
import { areWorktreesOfOneRepository, checkoutOf } from "@crosstalk/client/checkouts"
import type { Settings } from "@crosstalk/client/settings"
import { SECOND_MS, type SessionState } from "@crosstalk/protocol"
import type { AgentSession } from "@crosstalk/session"
import type { Call, HostLine, ToolResult } from "../../stdio.ts"
import { HOOK_TOOL } from "../../tools/catalogue.ts"
import { effectOf } from "../bridged/effect.ts"
import type { HostEvent, Outcome, ToolUse } from "../bridged/events.ts"
import { askDuringTurn } from "../bridged/gate.ts"
import { BridgedHost } from "../bridged/host.ts"
import { type Ask, askInForm } from "../common/dialog.ts"
import { HOST_NAMES } from "../common/names.ts"
import { type Remark, requireTranscript } from "../common/turns.ts"
import { type Request, readThread, runsOurHooks, withDaemon } from "./daemon.ts"
import { codexKey } from "./hooks.ts"
import { NAME, PLUGIN_ID } from "./names.ts"
import { codexRemarks } from "./transcript.ts"

/** The daemon lists a thread only after its servers have started. */
const SEARCH_DELAYS_MS = [0, 100, 200, 400, 800, 1600, 3200, 6400, 12_800]
/** The daemon closes a thread a minute after the last terminal has left it. */
const UNLOAD_MS = 70 * SECOND_MS

const OPEN_TERMINAL =
  "Your agent may have a terminal open, and Codex lets it type there with no dialog. Let it read crosstalk mail all the same?"
const READ_LATER =
  "Not read: you may have a terminal open, which crosstalk cannot guard. Carry on, and read once it has ended or your user asks."

export class CodexHost extends BridgedHost {
  readonly name = HOST_NAMES.codex
  protected readonly showDialog: Ask
  #thread: string | undefined
  #isInDaemon = false
  #hooksRun = false
  /** Runs while this may be the thread that `/new` left behind, which would wake with nobody watching. */
  #maybeLeft: NodeJS.Timeout | undefined
  /** The call of ours that has just had its yes. */
  #approved: ToolUse | undefined
  #promptedByHuman = false

  constructor(settings: Settings, line: HostLine) {
    super(settings)
    this.showDialog = askInForm(line)
  }

  /** Nothing tells a server which thread it is of. So the daemon is asked to pass each thread's id to its own server. */
  protected async start(): Promise<void> {
    for (const delay of SEARCH_DELAYS_MS) {
      await pause(delay, undefined, { ref: false })
      // A Codex that runs with no daemon is never woken.
      await this.#withDaemon((request) => this.#findThread(request)).catch(() => {})
      if (this.#isInDaemon) return this.wakeChanged()
    }
  }

  override intercept(name: string, args: unknown, call: Call, session: AgentSession): Promise<ToolResult> | undefined {
    if (name !== HOOK_TOOL) return super.intercept(name, args, call, session)
    const { session_id: thread, by } = args as { session_id: string; by?: number }
    this.#isInDaemon ||= by === process.pid
    // This is the hook at the first turn. A thread that was slow to start may have been missed until now.
    if (by === undefined && !this.#isInDaemon) this.start()
    if (!this.#thread) {
      this.#thread = thread
      this.publishAs(codexKey(thread))
      this.endpoint.tellSiblings(this.settings.folder)
      session.conversationIs(thread)
    }
    return Promise.resolve({ text: "{}" })
  }

  override async probe(): Promise<SessionState | undefined> {
    const thread = await this.#askOfThread(readThread)
    if (thread?.status.type !== "active") return thread && "idle"
    return thread.status.activeFlags?.length ? "waiting" : "busy"
  }

  protected override get canWake(): boolean {
    return this.#isInDaemon && this.#hooksRun && !this.#maybeLeft
  }

  /** As a tool's output, so that the model does not take the notice for its user's words. */
  protected override async startTurn(notice: string): Promise<void> {
    const turn = { threadId: this.#thread, input: [], toolOutput: { name: "crosstalk_notice", output: notice } }
    await this.#withDaemon((request) => request("turn/start", turn))
  }

  protected override turnedAway(folder: string): void {
    const [here, there] = [checkoutOf(this.settings.folder), checkoutOf(folder)]
    if (folder !== this.settings.folder && !(here && there && areWorktreesOfOneRepository(here, there))) return
    this.#endDoubt()
    this.#maybeLeft = setTimeout(() => {
      this.#endDoubt()
      this.wakeChanged()
    }, UNLOAD_MS).unref()
    this.wakeChanged()
  }

  protected override async handle(event: HostEvent, session: AgentSession, over: AbortSignal): Promise<Outcome> {
    if (event.type === "prompt" && event.by === "human" && !event.subagent) this.#endDoubt()
    if (event.type === "dialog" && event.tool && isDeepStrictEqual(event.tool, this.#approved))
      return { approved: true }
    if (event.type === "before_tool" && (await this.#readsUnsafely(event.tool, session, over)))
      return { refusal: READ_LATER }
    if (event.type === "turn_ended" || event.type === "aborted") this.#promptedByHuman = false
    // With a goal, Codex starts the next turn by itself and fires no hook for it.
    if (event.type === "turn_ended" && (await this.#pursuesGoal())) {
      await session.onEvent(event.asksFirst, async () => {
        session.turnClosed(true, [])
        session.turnStarted()
      })
      return {}
    }
    const outcome = await super.handle(event, session, over)
    if (event.type === "before_tool") {
      this.#hooksRun = true
      this.#approved = outcome.approved ? event.tool : undefined
    } else if (event.type === "prompt" && !event.subagent) this.#promptedByHuman = !session.unattended
    else if (outcome.notice) this.#promptedByHuman = false
    return outcome
  }

  protected remarks(): Promise<Remark[]> {
    return codexRemarks(requireTranscript(this.transcript))
  }

  /** What is typed into an open terminal passes no hook. So there the yes comes before a read that no human asked for. */
  async #readsUnsafely(tool: ToolUse, session: AgentSession, over: AbortSignal): Promise<boolean> {
    if (this.#promptedByHuman || !effectOf(tool).showsMail) return false
    const terminals = await this.#askOfThread((request, threadId) =>
      request<{ data: unknown[] }>("thread/backgroundTerminals/list", { threadId }),
    )
    return terminals?.data.length !== 0 && !(await askDuringTurn(session, this, OPEN_TERMINAL, over))
  }

  async #pursuesGoal(): Promise<boolean> {
    const answer = await this.#askOfThread((request, threadId) =>
      request<{ goal: { status: string } | null }>("thread/goal/get", { threadId }),
    )
    return answer?.goal?.status === "active"
  }

  async #findThread(request: Request): Promise<void> {
    const { folder } = this.settings
    const loaded = this.#thread ? [this.#thread] : (await request<{ data: string[] }>("thread/loaded/list", {})).data
    // Ids begin with the time, so the newest is first.
    for (const threadId of loaded.sort().reverse()) {
      const thread = await readThread(request, threadId).catch(() => undefined)
      if (!thread || thread.ephemeral || thread.parentThreadId || realpathSync(thread.cwd) !== folder) continue
      const call = { threadId, server: NAME, tool: HOOK_TOOL, arguments: { session_id: threadId, by: process.pid } }
      // A thread that began before the install has no such server.
      await request("mcpServer/tool/call", call).catch(() => {})
      if (this.#isInDaemon) break
    }
    if (this.#isInDaemon && (await runsOurHooks(request, folder, PLUGIN_ID))) this.#hooksRun = true
  }

  #endDoubt(): void {
    clearTimeout(this.#maybeLeft)
    this.#maybeLeft = undefined
  }

  async #askOfThread<Value>(ask: (request: Request, threadId: string) => Promise<Value>): Promise<Value | undefined> {
    const thread = this.#thread
    if (!thread || !this.#isInDaemon) return undefined
    return this.#withDaemon((request) => ask(request, thread)).catch(logged(this.settings.home, "ask Codex's daemon"))
  }

  #withDaemon<Value>(work: (request: Request) => Promise<Value>): Promise<Value> {
    return withDaemon(this.settings.configOf.codex, work)
  }
}
