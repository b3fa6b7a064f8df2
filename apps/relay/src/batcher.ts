import { setImmediate as nextTurn } from "node:timers/promises"

interface Waiting<Job, Result> {
  job: Job
  resolve(result: Result): void
  reject(error: unknown): void
}

export interface BatchLimits<Job> {
  maxJobs: number
  maxBytes: number
  bytesOf(job: Job): number
  /** Two jobs with the same key never share a batch. */
  keyOf?(job: Job): string | undefined
}

/**
 * Runs one batch at a time, in order of arrival: whatever came during the last
 * batch goes into the next. A batch that fails is run again job by job, so
 * that one bad job fails alone.
 */
export class Batcher<Job, Result> {
  readonly #run: (jobs: Job[]) => Promise<Result[]>
  readonly #limits: BatchLimits<Job> | undefined
  readonly #queue: Waiting<Job, Result>[] = []
  #draining: Promise<void> | undefined

  constructor(run: (jobs: Job[]) => Promise<Result[]>, limits?: BatchLimits<Job>) {
    this.#run = run
    this.#limits = limits
  }

  /** A first job waits for others that come in the same turn of the event loop, unless it is `urgent`. */
  submit(job: Job, urgent = false): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ job, resolve, reject })
      this.#draining ??= this.#drain(urgent)
    })
  }

  async drained(): Promise<void> {
    await this.#draining
  }

  async #drain(urgent: boolean): Promise<void> {
    await (urgent ? undefined : nextTurn())
    while (this.#queue.length > 0) {
      // The embedded database never yields to the event loop, so without this wait no batch would form. With a
      // PostgreSQL server the wait ends during the batch, so the next batch starts before these replies are sent.
      const turn = nextTurn()
      await this.#settle(this.#queue.splice(0, this.#nextSize()))
      await turn
    }
    this.#draining = undefined
  }

  #nextSize(): number {
    if (!this.#limits) return this.#queue.length
    let size = 0
    let bytes = 0
    const keys = new Set<string>()
    for (const { job } of this.#queue) {
      const key = this.#limits.keyOf?.(job)
      if (key && keys.has(key)) break
      if (key) keys.add(key)
      bytes += this.#limits.bytesOf(job)
      if (++size === this.#limits.maxJobs || bytes >= this.#limits.maxBytes) break
    }
    return size
  }

  async #settle(batch: Waiting<Job, Result>[]): Promise<void> {
    try {
      const results = await this.#run(batch.map(({ job }) => job))
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result)
    } catch (error) {
      if (batch.length === 1) return batch[0]?.reject(error)
      for (const waiting of batch) await this.#settle([waiting])
    }
  }
}
