import { Refused } from "@crosstalk/protocol"

import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible"

/** Takes the result of `spend` or `wait`. */
export function refuseIfTooFast(retryAfterMs: number | undefined): void {
  if (retryAfterMs !== undefined) throw new Refused({ code: "too_fast", retryAfterMs })
}

/** Allows each key `points` in a period, counted by this relay process alone. Zero points turns the limit off. */
export class RateLimit {
  readonly points: number
  readonly #limiter: RateLimiterMemory | undefined

  constructor(points: number, periodMs: number) {
    this.points = points
    this.#limiter = points > 0 ? new RateLimiterMemory({ points, duration: periodMs / 1000 }) : undefined
  }

  /** Over the limit, returns the milliseconds until a retry can succeed. */
  async spend(key: string, points = 1): Promise<number | undefined> {
    try {
      await this.#limiter?.consume(key, points)
      return undefined
    } catch (overLimit) {
      if (!(overLimit instanceof RateLimiterRes)) throw overLimit
      return overLimit.msBeforeNext
    }
  }

  /** Returns the same as `spend`, without using a point. */
  async wait(key: string): Promise<number | undefined> {
    const used = await this.#limiter?.get(key)
    return used && used.remainingPoints === 0 ? used.msBeforeNext : undefined
  }

  async refund(key: string): Promise<void> {
    // A key would otherwise stay for its whole period, and a refused request can name any.
    if (((await this.#limiter?.reward(key))?.consumedPoints ?? 0) <= 0) await this.#limiter?.delete(key)
  }
}
