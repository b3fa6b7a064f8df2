import { join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { coalesce } from "@crosstalk/client"
import { checkoutOf } from "@crosstalk/client/checkouts"
import type { Settings } from "@crosstalk/client/settings"
import type { SessionState } from "@crosstalk/protocol"
import type { AgentSession } from "@crosstalk/session"
import { isGuarded } from "@crosstalk/session/turn"
import type { HostLine } from "../../stdio.ts"
import type { HostEvent, Outcome } from "../bridged/events.ts"
import { runsOnePrompt } from "../bridged/headless.ts"
import { BridgedHost } from "../bridged/host.ts"
import { type Ask, askInForm } from "../common/dialog.ts"
import { HOST_NAMES } from "../common/names.ts"
import type { Remark } from "../common/turns.ts"
import { copilotKey } from "./hooks.ts"
import { hooksDisabledBy } from "./settings.ts"
import { copilotRemarks, SessionFacts } from "./transcript.ts"

/** Copilot writes its transcript a moment after the fact. */
const WRITE_PATIENCE_MS = 10_000
const POLL_MS = 50

export class CopilotHost extends BridgedHost {
  readonly name = HOST_NAMES.copilot
  override readonly headless = runsOnePrompt(this.settings)
  protected readonly showDialog: Ask
  readonly #id: string
  readonly #transcript: string
  readonly #facts: SessionFacts
  readonly #hooksAreOn: boolean
  /** After `/new` the old conversation stays open, out of sight. */
  #isInFront = true
  /** A prompt that would lift the guard, until the transcript shows who made it. */
  #doubtedPrompt: { text: string; at: number } | undefined
  /** The notice for such a prompt, until a hook can carry it. */
  #lateNotice: string | undefined

  constructor(settings: Settings, line: HostLine) {
    super(settings)
    this.showDialog = askInForm(line)
    this.#id = settings.endpointKeys.find((key) => key.startsWith(copilotKey("")))?.slice(copilotKey("").length) ?? ""
    this.#transcript = join(settings.configOf.copilot, "session-state", this.#id, "events.jsonl")
    this.#facts = new SessionFacts(this.#transcript)
    this.#hooksAreOn = !hooksDisabledBy(settings, checkoutOf(settings.folder) ?? settings.folder)
  }

  protected start(session: AgentSession): void {
    this.publishAs(copilotKey(this.#id))
    this.endpoint.tellSiblings(this.settings.folder)
    session.conversationIs(this.#id)
  }

  /** For a Copilot with no extension to report an Esc. */
  override async probe(): Promise<SessionState | undefined> {
    await this.#catchUp()
    return this.#facts.aborted ? "idle" : undefined
  }

  protected override get canWake(): boolean {
    return super.canWake && this.#hooksAreOn && this.#isInFront
  }

  protected override turnedAway(): void {
    this.#isInFront = false
    this.wakeChanged()
  }

  protected override async handle(event: HostEvent, session: AgentSession, over: AbortSignal): Promise<Outcome> {
    // The hooks of a subagent's own subagents name only it.
    if (event.type === "subagent_started" && event.subagent) this.publishAs(copilotKey(event.subagent))
    await this.#catchUp()
    await this.#settleDoubt(session)
    // Copilot has other prompts of its own, which a hook cannot tell from a human's.
    const doubt =
      event.type === "prompt" &&
      event.by === "human" &&
      !event.subagent &&
      ({ ...event, by: "probably_human" } as const)
    if (doubt) {
      if (isGuarded(this.journal.state)) this.#doubtedPrompt = { text: doubt.text, at: Date.now() }
      this.#isInFront = true
      this.endpoint.tellSiblings(this.settings.folder)
    }
    const outcome = await super.handle({ ...(doubt || event), asksFirst: this.#facts.asksFirst }, session, over)
    if (event.type !== "after_tool" || event.subagent) return outcome
    const notices = [this.#lateNotice, outcome.notice].filter(Boolean)
    this.#lateNotice = undefined
    return { ...outcome, notice: notices.join("\n") || undefined }
  }

  protected remarks(): Promise<Remark[]> {
    return copilotRemarks(this.#transcript)
  }

  /** Only at the next event, so that the prompt lifts nothing that was read after it. */
  async #settleDoubt(session: AgentSession): Promise<void> {
    const doubted = this.#doubtedPrompt
    if (!doubted) return
    this.#doubtedPrompt = undefined
    const isWritten = (): boolean => this.#facts.lastPrompt.at >= doubted.at
    while (!isWritten() && Date.now() < doubted.at + WRITE_PATIENCE_MS) await pause(POLL_MS).then(this.#catchUp)
    if (!isWritten() || !this.#facts.lastPrompt.byHuman) return
    const prompt = { id: "", text: doubted.text, framedAs: "human" } as const
    this.#lateNotice = await session.onEvent(undefined, () => session.prompted(prompt))
  }

  /** There is no transcript before the first prompt. */
  readonly #catchUp = coalesce(() => this.#facts.catchUp().catch(() => {}))
}
