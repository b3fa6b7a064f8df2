import { MIB, MINUTE_MS, SECOND_MS } from "@crosstalk/protocol"
import { ByteBudget } from "../byte-budget.ts"
import { TokenBucket } from "../token-bucket.ts"
import { SharedClock, TimeShare } from "./time-share.ts"

/** Above one socket's limit, so that one busy session does not stop the person's others. */
const MAX_UNANSWERED_BYTES = 8 * MIB
/** Reading starts again only well under the limit, since it touches every socket. */
const RESUME_UNDER_BYTES = 7 * MIB
const MAX_ARRIVING_BYTES = 16 * MIB
const MAX_UNSENT_BYTES = 16 * MIB
const PEOPLE_TOLD_AT_ONCE = 600
const PEOPLE_TOLD_PER_MS = 10 / SECOND_MS
/** Each change has every peer's client replay a log, however few peers there are. */
const MIN_PEOPLE_PER_CHANGE = 10
/** Long enough for an unused allowance to be whole again, so that reconnecting gains nothing. */
const KEPT_MS = MINUTE_MS

interface Reader {
  /** Pauses or resumes reading from the socket. */
  updateFlow(): void
}

/** What one person may use of the relay, over all their sockets. Before a login, an address has one. */
export class Allowance {
  readonly time: TimeShare
  /** Frames that have only partly arrived. */
  readonly arriving = new ByteBudget(MAX_ARRIVING_BYTES)
  /** Replies and offers that the person's sockets have not taken yet. */
  readonly unsent = new ByteBudget(MAX_UNSENT_BYTES)
  readonly readers = new Set<Reader>()
  readonly #audience = new TokenBucket(PEOPLE_TOLD_AT_ONCE, PEOPLE_TOLD_PER_MS)
  #unansweredBytes = 0
  #full = false

  constructor(time: TimeShare) {
    this.time = time
  }

  /** While true, none of the sockets is read. */
  get full(): boolean {
    return this.#full
  }

  countUnanswered(bytes: number): void {
    this.#unansweredBytes += bytes
    const full = this.#unansweredBytes >= (this.#full ? RESUME_UNDER_BYTES : MAX_UNANSWERED_BYTES)
    if (full === this.#full) return
    this.#full = full
    for (const reader of this.readers) reader.updateFlow()
  }

  /** Whether a change of theirs may be announced at once to this many people, each of whom then makes a query. */
  mayTell(people: number): boolean {
    return this.#audience.take(Math.max(people, MIN_PEOPLE_PER_CHANGE))
  }

  /** Runs a query in its turn, once there is room for its reply. */
  query<Value>(work: () => Promise<Value>): Promise<Value> {
    const room = async (): Promise<void> => {
      if (this.unsent.full) await new Promise<void>((resolve) => this.unsent.onRoom(resolve))
    }
    return this.time.query(room, work)
  }
}

export class Allowances {
  readonly #clock = new SharedClock()
  readonly #byOwner = new Map<string, { allowance: Allowance; expiry?: NodeJS.Timeout }>()

  /** `owner` is a person or an address. */
  join(owner: string, reader: Reader): Allowance {
    const kept = this.#byOwner.get(owner)
    clearTimeout(kept?.expiry)
    const allowance = kept?.allowance ?? new Allowance(new TimeShare(this.#clock))
    allowance.readers.add(reader)
    this.#byOwner.set(owner, { allowance })
    return allowance
  }

  leave(owner: string, reader: Reader): void {
    const kept = this.#byOwner.get(owner)
    if (kept?.allowance.readers.delete(reader) && kept.allowance.readers.size === 0)
      kept.expiry = setTimeout(() => this.#byOwner.delete(owner), KEPT_MS).unref()
  }
}
