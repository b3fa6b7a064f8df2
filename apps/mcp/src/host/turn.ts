import type { RandomId, SessionState } from "@crosstalk/protocol"
import { noncesIn } from "../wake/notice.ts"

const NONCES_KEPT = 100

/** What the host is doing, and on whose word. It belongs to the process, so `/clear` does not disturb it. */
export class Turn {
  state: SessionState = "idle"
  wakeable = false
  /** From the moment that a peer's message starts a turn until a human prompts. */
  unattended = false
  promptedAt: number | undefined
  #nonces: RandomId[] = []

  expect(nonce: RandomId): void {
    this.#nonces = [...this.#nonces.slice(1 - NONCES_KEPT), nonce]
  }

  wokenByPeer(): void {
    this.unattended = true
  }

  /** Says whether the prompt is a human's. A notice that woke the session comes back as one. */
  prompted(prompt: string): boolean {
    this.state = "busy"
    const ours = noncesIn(prompt).some((nonce) => this.#nonces.includes(nonce))
    if (ours) this.wokenByPeer()
    if (ours || prompt.trimStart().startsWith("<task-notification>")) return false
    this.unattended = false
    this.promptedAt = Date.now()
    return true
  }
}
