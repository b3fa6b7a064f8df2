import { Refused } from "@crosstalk/protocol"

import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible"

/** Takes what `spend` or `wait` gave. */
export function refuseIfTooFast(retryAfterMs: number | undefined): void {
  if (retryAfterMs !== undefined) throw new Refused({ code: "too_fast", retryAfterMs })
}

/** So many of something in a period, for each key, counted by this relay process alone. Zero turns it off. */
export class RateLimit {
  readonly points: number
  readonly #limiter: RateLimiterMemory | undefined

  constructor(points: number, periodMs: number) {
    this.points = points
    this.#limiter = points > 0 ? new RateLimiterMemory({ points, duration: periodMs / 1000 }) : undefined
  }

  /** If none is left, gives the milliseconds until there is. */
  async spend(key: string, points = 1): Promise<number | undefined> {
    try {
      await this.#limiter?.consume(key, points)
      return undefined
    } catch (overLimit) {
      if (!(overLimit instanceof RateLimiterRes)) throw overLimit
      return overLimit.msBeforeNext
    }
  }

  /** As `spend`, and spends nothing. */
  async wait(key: string): Promise<number | undefined> {
    const used = await this.#limiter?.get(key)
    return used && used.remainingPoints === 0 ? used.msBeforeNext : undefined
  }

  async refund(key: string): Promise<void> {
    await this.#limiter?.reward(key)
  }
}
