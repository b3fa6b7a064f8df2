/** Enough to share a write and a commit. */
const STARTED_PER_TURN = 32

/**
 * Starts tool calls in order, a few in each turn of the event loop. A burst that started all at once would hold every
 * message in memory, and leave the relay idle until the last was sealed.
 */
export class CallQueue {
  readonly #waiting: (() => void)[] = []

  /** Never resolves in the current turn. */
  turn(): Promise<void> {
    return new Promise((start) => {
      if (this.#waiting.push(start) === 1) setImmediate(this.#startSome)
    })
  }

  readonly #startSome = (): void => {
    for (const start of this.#waiting.splice(0, STARTED_PER_TURN)) start()
    if (this.#waiting.length > 0) setImmediate(this.#startSome)
  }
}
