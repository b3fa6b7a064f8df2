import { chunks, type DeviceId, type PersonId, parseJson, type RandomId, randomId } from "@crosstalk/protocol"
import * as z from "zod"
import { Batcher } from "./batcher.ts"
import type { Channel } from "./database/database.ts"
import type { ReportFailure } from "./failure.ts"

/** A NOTIFY carries less than 8,000 bytes. */
const HINTS_PER_NOTIFY = 48

const Hint = z.discriminatedUnion("hint", [
  z.object({
    hint: z.enum([
      "mail",
      "epoch",
      "contacts_changed",
      "approvals_changed",
      "footprints_changed",
      "mail_changed",
      "presence_changed",
    ]),
    person: z.string(),
  }),
  z.object({ hint: z.literal("evict"), person: z.string(), device: z.string().optional() }),
  z.object({ hint: z.literal("follow"), person: z.string(), connection: z.string(), on: z.boolean() }),
])
export type Hint = z.infer<typeof Hint>
const Payload = z.object({ from: z.string(), hints: z.array(Hint) })

/**
 * Notifies the other relays on this database. Each heartbeat finds the same changes, so a lost hint only delays them.
 */
export class Replicas {
  readonly #id = randomId()
  readonly #channel: Channel | undefined
  readonly #reportFailure: ReportFailure
  readonly #batcher = new Batcher<Hint[], void>((jobs) => this.#notify(jobs.flat()))

  constructor(channel: Channel | undefined, reportFailure: ReportFailure) {
    this.#channel = channel
    this.#reportFailure = reportFailure
  }

  /** Whether there can be other replicas: false on the embedded database. */
  get possible(): boolean {
    return this.#channel !== undefined
  }

  /** Call it after the change has been committed. */
  hint(hint: Exclude<Hint["hint"], "follow">, people: PersonId[], device?: DeviceId): void {
    if (this.#channel && people.length > 0) this.#batcher.submit(people.map((person) => ({ hint, person, device })))
  }

  hintFollow(person: PersonId, connection: RandomId, on: boolean): void {
    if (this.#channel) this.#batcher.submit([{ hint: "follow", person, connection, on }])
  }

  /** `onGap` runs whenever hints may have been missed. Returns the function that stops listening. */
  async listen(onHints: (hints: Hint[]) => void, onGap: () => void): Promise<() => Promise<void>> {
    const stop = await this.#channel?.listen((text) => {
      const payload = parseJson(Payload, text)
      if (payload && payload.from !== this.#id) onHints(payload.hints)
    }, onGap)
    return async () => {
      await Promise.all([this.#batcher.drained(), stop?.()])
    }
  }

  async #notify(all: Hint[]): Promise<[]> {
    const distinct = [...new Map(all.map((hint) => [JSON.stringify(hint), hint])).values()]
    const payloads = chunks(distinct, HINTS_PER_NOTIFY).map((hints) => JSON.stringify({ from: this.#id, hints }))
    await Promise.all(payloads.map((payload) => this.#channel?.notify(payload))).catch(this.#reportFailure)
    return []
  }
}
