/** Starts full, and refills evenly. Spending may take it below zero. */
export class TokenBucket {
  readonly #capacity: number
  readonly #perMs: number
  #level: number
  #at = performance.now()

  constructor(capacity: number, perMs: number) {
    this.#capacity = capacity
    this.#perMs = perMs
    this.#level = capacity
  }

  get level(): number {
    const now = performance.now()
    this.#level = Math.min(this.#capacity, this.#level + (now - this.#at) * this.#perMs)
    this.#at = now
    return this.#level
  }

  spend(tokens: number): void {
    this.#level = this.level - tokens
  }

  /** Spends the tokens only if they are all there. */
  take(tokens: number): boolean {
    if (this.level < tokens) return false
    this.#level -= tokens
    return true
  }
}
