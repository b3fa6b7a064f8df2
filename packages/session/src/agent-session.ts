import { resolve } from "node:path"
import type { Registration } from "@crosstalk/client"
import { logged } from "@crosstalk/client"
import type { Settings } from "@crosstalk/client/settings"
import { badInput, SECOND_MS } from "@crosstalk/protocol"
import { explain, showNews } from "@crosstalk/text"
import { Conversation } from "./conversation.ts"
import { CurrentAccount } from "./current-account.ts"
import { folderAt, namedFolder, recordEdits, recordMove, requireNoDoubt } from "./folder.ts"
import type { Host } from "./host.ts"
import type { Joined } from "./joined.ts"
import type { Timing } from "./timing.ts"
import { judgeCall, type Prompt, recordPrompt, startOf } from "./turn/events.ts"
import type { ToolCall, Verdict } from "./turn/guard.ts"
import type { Journal } from "./turn/journal.ts"
import { FRESH, type TurnState } from "./turn/state.ts"
import { within } from "./within.ts"

/** A hook waits this long for mail that is on its way. After that, the mail gets a notice of its own. */
const OFFER_PATIENCE_MS = SECOND_MS
const CLOSING_PATIENCE_MS = SECOND_MS / 2

/**
 * One agent session's side of crosstalk, whatever its host. The host's adapter reports each event by one of the methods
 * below, inside `onEvent`; a text that comes back is a notice for the model. It outlives a missing identity and relay.
 */
export class AgentSession {
  readonly #settings: Settings
  readonly #host: Host
  readonly #timing: Timing
  readonly #journal: Journal
  readonly #current: CurrentAccount
  #conversation = new Conversation()
  readonly #news: string[] = []
  /** The news of queued mail, which the model was told would go out. */
  readonly #outboxNews: string[] = []
  #probe: NodeJS.Timeout | undefined
  #heardFromHost = false
  #everPrompted = false

  constructor(settings: Settings, host: Host, timing: Timing) {
    this.#settings = settings
    this.#host = host
    this.#timing = timing
    this.#journal = host.journal
    // With no conversation id, this may be an unrelated conversation, so only the guard is kept from an earlier server.
    const { state, background, scheduled, collaborating, hooked, edits } = FRESH
    if (!settings.host.conversation)
      this.#change({ state, background, scheduled, collaborating, hooked, edits, folder: settings.folder })
    this.#change({ start: settings.folder })
    this.#current = new CurrentAccount(settings, host, timing, (joined, switchedTo) =>
      this.#onJoined(joined, switchedTo),
    )
    this.#current.follow()
    this.#probeLater()
  }

  /** Throws the reason if there is no identity to use. */
  joined(): Joined {
    return this.#current.require()
  }

  get #joined(): Joined | undefined {
    return this.#current.joined
  }

  #onJoined(joined: Joined, switchedTo: string | undefined): void {
    if (switchedTo) {
      // A name that was registered for one team is not shown to another.
      this.#conversation = new Conversation()
      this.#change({ crossed: true })
      this.#news.push(`This session is now on your account ${switchedTo}. Until it is restarted, it has no stand-in.`)
    }
    joined.workIn(this.folder)
    joined.announcer.wakeable ||= this.#heardFromHost && this.#host.wakesByHook
    joined.account.on("news", (news, aboutQueued) => {
      const line = showNews(news)
      this.#news.push(line)
      if (aboutQueued) this.#outboxNews.push(line)
    })
    this.conversationIs(this.#settings.host.conversation)
  }

  /** Whether the turn is one that no human prompted. */
  get unattended(): boolean {
    return this.#journal.state.startedBy !== "human"
  }

  get folder(): string {
    return this.#journal.state.folder ?? this.#settings.folder
  }

  /** The main agent's working folder, as its host reports it. */
  isIn(cwd: string): void {
    const folder = folderAt(this.#settings.folder, cwd)
    if (folder === this.#journal.state.folder) return
    recordMove(this.#journal, folder)
    this.#joined?.workIn(folder)
  }

  /** The checkout that a tool call reads. `typed` is its `folder`; `cwd` is its agent's, which for a subagent can differ. */
  folderFor(typed: string | undefined, cwd: string | undefined, readsCheckout: boolean): string {
    const folder = cwd ? folderAt(this.#settings.folder, cwd) : this.folder
    if (typed) return namedFolder(folder, typed)
    if (readsCheckout && folder === this.folder)
      requireNoDoubt(this.#journal.state, this.joined().account.home, folder, "folder")
    return folder
  }

  /** For a `turns` slice. */
  turns(count: number): Promise<string> {
    if (this.#journal.state.crossed)
      throw badInput("Not sent: this session has also worked for another account, so its turns stay here.")
    return this.#host.turns(count)
  }

  register(registration: Registration): Promise<void> {
    return this.#conversation.register(this.joined().account, registration)
  }

  conversationIs(id: string | undefined): void {
    if (!this.#joined) return
    this.#conversation.became(this.#joined.account, id).catch((error: Error) => {
      this.#news.push(`This conversation's earlier registration could not be restored. ${explain(error)}`)
    })
  }

  /** No wake starts while `handle` runs, and the relay hears afterwards of what it changed. */
  async onEvent<Value>(asksFirst: boolean | undefined, handle: () => Promise<Value>): Promise<Value> {
    this.hostIsListening()
    const run = (): Promise<Value> => {
      this.#change(asksFirst === undefined ? { hooked: true } : { hooked: true, asksFirst })
      return handle()
    }
    const value = await (this.#joined?.announcer.duringHook(run) ?? run())
    this.#joined?.session.publish()
    this.#probeLater()
    return value
  }

  hostIsListening(): void {
    this.#heardFromHost = true
    if (this.#joined && this.#host.wakesByHook) this.#joined.announcer.wakeable = true
  }

  async prompted(prompt: Prompt): Promise<string | undefined> {
    const first = !this.#everPrompted
    this.#everPrompted = true
    const by = recordPrompt(this.#journal, prompt)
    if (!this.#joined) return undefined
    const { account, session, budgets, announcer, overlaps } = this.#joined
    // Mail that arrived since a peer's message woke the session joins that turn, instead of starting another.
    const joinsWake = by === "notice" && this.#journal.state.startedBy === "peer"
    if (by !== "human") return announcer.inHook(joinsWake ? "wake" : "mid_turn")?.text
    this.#journal.compact()
    this.#news.push(...account.attention.away.take())
    budgets.humanPrompted()
    // The first prompt can arrive before the relay has offered the waiting mail, so wait briefly for the offers.
    if (first)
      await within(
        OFFER_PATIENCE_MS,
        account.refresh().then(() => session.publish()),
      )
    overlaps.touch()
    return withWarning(await announcer.withPrompt(), overlaps.take("model", true))
  }

  beforeTool(call: ToolCall, cwd: string): Verdict | undefined {
    // What a subagent does in a worktree of its own is not the session's work.
    if ((call.writes || call.names) && (!cwd || folderAt(this.#settings.folder, cwd) === this.folder)) {
      const absolute = (paths: string[] = []): string[] => paths.map((path) => resolve(cwd || this.folder, path))
      recordEdits(this.#journal, this.folder, absolute(call.writes), absolute(call.names))
      this.#joined?.noteCrossing(this.#journal.state.edits.slice(-1))
    }
    if (!call.subagent) this.#change({ state: "busy" })
    this.#joined?.syncTrust()
    return judgeCall(this.#journal, call)
  }

  /** The tool has started or ended, so any dialog before it was approved. `briefs`: it passes text to subagents. */
  toolRan(call: string, briefs = false): void {
    this.#journal.record({ type: "ran", call, briefs })
    this.#joined?.overlaps.touch()
  }

  subagentStarted(id: string): void {
    this.subagentEnded(id)
    this.#journal.record({ type: "subagent_seen", id, informed: false })
  }

  subagentEnded(id: string): void {
    this.#journal.record({ type: "subagent_ended", id })
  }

  dialogOpened(): void {
    this.#change({ state: "waiting" })
  }

  dialogClosed(): void {
    if (this.#journal.state.state === "waiting") this.#change({ state: "busy" })
  }

  /** A wake has begun a turn, for which the host may report no prompt. */
  turnStarted(): void {
    this.#change({ state: "busy" })
    this.#joined?.session.publish()
    this.#probeLater()
  }

  /** Between two of the main agent's steps. */
  boundary(): string | undefined {
    this.#change({ state: "busy" })
    if (!this.#joined) return undefined
    const { announcer, overlaps } = this.#joined
    overlaps.touch()
    return withWarning(announcer.inHook("mid_turn")?.text, overlaps.take("model"))
  }

  /** The turn has ended for good, so any notice goes by the waker. `scheduled`: prompts that the host will give itself. */
  turnClosed(background: boolean, scheduled: string[]): void {
    this.#journal.record({ type: "ended", background, scheduled: scheduled.map(startOf) })
    this.#joined?.overlaps.touch()
  }

  /** As `turnClosed`, but a notice makes the turn go on. */
  async turnEnded(background: boolean, scheduled: string[]): Promise<string | undefined> {
    this.turnClosed(background, scheduled)
    if (!this.#joined) return undefined
    await within(OFFER_PATIENCE_MS, this.#joined.session.publish())
    const text = this.#joined.announcer.inHook("wake")?.text
    if (text) this.#change({ state: "busy" })
    return text
  }

  /** The turn failed, or what passed for a prompt started none. */
  turnAborted(): void {
    this.#change({ state: "idle" })
  }

  /** A command that the human typed may have changed the rules. */
  commandRan(): void {
    this.#joined?.refreshStatusLine()
  }

  addNews(line: string): void {
    this.#news.push(line)
  }

  /** Lines for the human. With `keep` they are given again, for a place where the host shows them only briefly. */
  news(keep = false): string[] {
    const waiting = this.#joined?.announcer.waitingLine(!keep)
    const warning = keep ? undefined : this.#joined?.overlaps.take("human")
    return [...(keep ? this.#news : this.#news.splice(0)), ...[waiting, warning].flatMap((line) => line ?? [])]
  }

  /** Hooks show news to the human. In a host without them, only the model can pass it on. */
  newsForModel(): string[] {
    const ofOutbox = this.#outboxNews.splice(0)
    return this.#heardFromHost ? ofOutbox : this.#news.splice(0)
  }

  /** `calls` settles when the running tool calls have finished, so that their sends reach the relay or the outbox. */
  async close(calls: () => Promise<unknown>): Promise<void> {
    clearTimeout(this.#probe)
    const account = this.#joined?.account
    const stopped = this.#current.stop()
    const settled = calls()
      .then(() => new Promise(setImmediate))
      .then(() => account?.messages.settled())
    await within(CLOSING_PATIENCE_MS, settled)
    await account?.close()
    await Promise.all([calls(), stopped])
    this.#journal.release()
  }

  #change(to: Partial<TurnState>): void {
    this.#journal.record({ type: "changed", to })
  }

  /** `stalled`: the human has been told of the dialog that is open. */
  #probeLater(stalled = false): void {
    clearTimeout(this.#probe)
    this.#probe = undefined
    const joined = this.#joined
    if (this.#journal.state.state === "idle" || !joined) return
    const timer = setTimeout(async () => {
      const probed = await this.#host.probe()
      // A hook fired during the probe, so the probe's result is stale.
      if (this.#probe !== timer) return
      if (probed) this.#change({ state: probed })
      joined.changed()
      const { state, speakers } = this.#journal.state
      const triggeredBy = speakers.map(({ person }) => person)
      if (state === "waiting" && !stalled)
        joined.desktop
          .stalledDialog(joined.account, triggeredBy)
          .catch(logged(joined.account.home, "raise a notification"))
      this.#probeLater(state === "waiting")
    }, this.#timing.probeMs).unref()
    this.#probe = timer
  }
}

/** The warning stays outside the notice's tag, which means that there is mail to read. */
function withWarning(notice: string | undefined, warning: string | undefined): string | undefined {
  return [notice, warning && `crosstalk: ${warning}`].filter(Boolean).join("\n") || undefined
}
