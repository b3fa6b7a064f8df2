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
  /** Those whose mail started a turn, or was shown in one, since a human last prompted. */
  readonly movers = new Set<PersonId>()
  readonly #notices = new Map<RandomId, PersonId[]>()

  get unattended(): boolean {
    return this.movers.size > 0
  }

  expect(nonce: RandomId, senders: PersonId[]): void {
    this.#notices.set(nonce, senders)
    if (this.#notices.size > NONCES_KEPT) this.#notices.delete(this.#notices.keys().next().value as RandomId)
  }

  wokenBy(senders: PersonId[]): void {
    for (const sender of senders) this.movers.add(sender)
  }

  /** A trusted peer's turn must not become the way in for someone else's words. */
  heard(letters: Letter[]): void {
    if (this.unattended) this.wokenBy(letters.filter(({ own }) => !own).map(({ message }) => message.sender))
  }

  /** Says whether the prompt is a human's. A notice that woke the session comes back as one. */
  prompted(prompt: string): boolean {
    this.state = "busy"
    const senders = noncesIn(prompt).flatMap((nonce) => this.#notices.get(nonce) ?? [])
    this.wokenBy(senders)
    if (senders.length > 0 || prompt.trimStart().startsWith("<task-notification>")) return false
    this.movers.clear()
    this.promptedAt = Date.now()
    return true
  }
}
