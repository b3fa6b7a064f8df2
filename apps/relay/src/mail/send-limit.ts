import { type PersonId, Refused } from "@crosstalk/protocol"
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible"

/** Sends a minute for each person, counted by this relay process alone. Zero turns it off. */
export class SendLimit {
  readonly #limiter: RateLimiterMemory | undefined

  constructor(perMinute: number) {
    this.#limiter = perMinute > 0 ? new RateLimiterMemory({ points: perMinute, duration: 60 }) : undefined
  }

  /** Gives the refusal if the person has no send left. */
  async spend(person: PersonId): Promise<Refused | undefined> {
    try {
      await this.#limiter?.consume(person)
      return undefined
    } catch (overLimit) {
      if (!(overLimit instanceof RateLimiterRes && this.#limiter)) throw overLimit
      return new Refused({
        code: "rate_limited",
        perMinute: this.#limiter.points,
        retryAfterMs: overLimit.msBeforeNext,
      })
    }
  }

  async refund(person: PersonId): Promise<void> {
    await this.#limiter?.reward(person)
  }
}
