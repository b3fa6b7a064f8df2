import type { OnDelivered, Waker } from "@crosstalk/session"

export interface WakeParts {
  isReady(): boolean
  /** Resolves once the host has taken the notice. */
  startTurn(notice: string): Promise<void>
  /** Called unless a hook has shown the turn to be under way. */
  onStarted(): void
  onFailure(error: unknown): void
  nudge(): void
}

/** For a host that starts a turn when it is asked to. */
export class RequestWaker implements Waker {
  readonly carriesAll = false
  readonly #parts: WakeParts
  #pending: OnDelivered | undefined

  constructor(parts: WakeParts) {
    this.#parts = parts
  }

  get ready(): boolean {
    return this.#parts.isReady()
  }

  wake(notice: string, onDelivered: OnDelivered): void {
    this.#pending = onDelivered
    this.#parts.startTurn(notice).then(
      () => {
        if (this.#pending !== onDelivered) return
        this.recall()
        this.#parts.onStarted()
      },
      (error: unknown) => {
        if (this.#pending === onDelivered) this.#pending = undefined
        this.#parts.onFailure(error)
      },
    )
  }

  /** A request cannot be taken back. Each hook recalls first, so the turn is known as a peer's before it can act. */
  recall(): void {
    const onDelivered = this.#pending
    this.#pending = undefined
    onDelivered?.("host")
  }

  nudge(): void {
    this.#parts.nudge()
  }

  close(): void {}
}
