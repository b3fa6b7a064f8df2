/** Counts bytes that are held in memory. It refuses nothing: a caller waits for room before it makes more. */
export class ByteBudget {
  readonly #limit: number
  readonly #waiting = new Set<() => void>()
  #held = 0

  constructor(limit: number) {
    this.#limit = limit
  }

  get full(): boolean {
    return this.#held >= this.#limit
  }

  hold(bytes: number): void {
    this.#held += bytes
  }

  release(bytes: number): void {
    this.#held -= bytes
    for (const wake of this.#waiting) {
      if (this.full) return
      this.#waiting.delete(wake)
      wake()
    }
  }

  /** For a budget that is full. Callbacks run oldest first, and one that is added twice runs once. */
  onRoom(wake: () => void): void {
    this.#waiting.add(wake)
  }
}
