import type { Letter } from "@crosstalk/client"
import type { PersonId, RandomId, SessionState } from "@crosstalk/protocol"
import { noncesIn } from "../wake/notice.ts"

const NONCES_KEPT = 100

/** What the host is doing, and on whose word. It belongs to the process, so `/clear` does not disturb it. */
export class Turn {
  state: SessionState = "idle"
  wakeable = false
  promptedAt: number | undefined
  transcript: string | undefined
  /** From the moment that mail starts a turn until a human prompts. */
  unattended = false
  /** The other people whose mail started a turn, or was shown in one, since a human last prompted. They make it guarded. */
  readonly movers = new Set<PersonId>()
  readonly #notices = new Map<RandomId, PersonId[]>()

  expect(nonce: RandomId, senders: PersonId[]): void {
    this.#notices.set(nonce, senders)
    if (this.#notices.size > NONCES_KEPT) this.#notices.delete(this.#notices.keys().next().value as RandomId)
  }

  /** With no senders, it was one of our own sessions. */
  wokenBy(senders: PersonId[]): void {
    this.unattended = true
    for (const sender of senders) this.movers.add(sender)
  }

  /** Neither a trusted peer's turn nor a second session may become the way round the guard for someone else's words. */
  heard(letters: Letter[]): void {
    for (const { own, standing, movedBy } of letters) {
      if (!own && (this.unattended || standing === "self")) for (const person of movedBy) this.movers.add(person)
    }
  }

  /** Says whether the prompt is a human's. A notice that woke the session comes back as one. */
  prompted(prompt: string): boolean {
    this.state = "busy"
    const ours = noncesIn(prompt).filter((nonce) => this.#notices.has(nonce))
    for (const nonce of ours) this.wokenBy(this.#notices.get(nonce) ?? [])
    if (ours.length > 0 || prompt.trimStart().startsWith("<task-notification>")) return false
    this.movers.clear()
    this.unattended = false
    this.promptedAt = Date.now()
    return true
  }
}
