import {
  type DeliveryId,
  deliveryId,
  type Envelope,
  type Intent,
  ITEM_KINDS,
  MIB,
  MOVES,
  type PersonId,
  type RandomId,
  type ReadManner,
  type Rejection,
  type Route,
} from "@crosstalk/protocol"
import { Batcher } from "../batcher.ts"
import type { Database, Statement } from "../database/database.ts"
import type { Identity } from "../identity/login.ts"
import { COMMIT } from "./commit-statement.ts"

const MAX_BATCH_JOBS = 500
const MAX_BATCH_BYTES = 4 * MIB

/** How one recipient is to get a message. */
export interface Terms {
  person: PersonId
  route: Route
  intent: Intent
  /** Choosing the session now saves a second commit to claim it. */
  holder: RandomId | null
  overQuota: boolean
}

export interface Submission {
  from: Identity
  envelope: Envelope
  terms: Terms[]
  at: Date
}

export interface Marks extends ReadManner {
  recipient: PersonId
  deliveries: DeliveryId[]
  status: "noticed" | "read" | "refused"
  reason?: Rejection
}

export type Verdict =
  | /** `rules` are the recipient's, where there is only one. */
  { verdict: "stored"; position: number; strangers: PersonId[] | null; rules: string | null }
  | { verdict: "known" | "device_removed" | "not_peer" | "not_member" | "stale_key" | "slice_missing" | "item_moved" }

type Job = Submission | Marks

/** The group commit. A promise resolves only once its rows are on disk. */
export class Committer {
  readonly #statement: Statement
  readonly #batcher = new Batcher<Job, Verdict | undefined>((jobs) => this.#commit(jobs), {
    maxJobs: MAX_BATCH_JOBS,
    maxBytes: MAX_BATCH_BYTES,
    bytesOf: (job) => ("envelope" in job ? job.envelope.body.length : job.deliveries.length * 128),
  })

  constructor(database: Database) {
    this.#statement = database.prepare(COMMIT)
  }

  async store(submission: Submission): Promise<Verdict> {
    return (await this.#batcher.submit(submission)) as Verdict
  }

  async mark(marks: Marks): Promise<void> {
    await this.#batcher.submit(marks)
  }

  drained(): Promise<void> {
    return this.#batcher.drained()
  }

  async #commit(jobs: Job[]): Promise<(Verdict | undefined)[]> {
    const submissions = jobs.filter((job) => "envelope" in job)
    const marks = jobs
      .filter((job) => "status" in job)
      .flatMap(({ deliveries, ...mark }) => deliveries.map((id) => ({ id, ...mark })))
    const result = await this.#statement(submissions.map(messageRow), submissions.flatMap(deliveryRows), marks)
    const verdicts = (result as Verdict[] | null) ?? []
    return jobs.map((job) => ("envelope" in job ? verdicts.shift() : undefined))
  }
}

function messageRow({ from, envelope, at }: Submission): object {
  const { id, v, kind, outcome, replyTo, room, sliceChunks = [], body } = envelope
  return {
    ...{ id, format: v, kind, outcome, body, sender: from.person, device: from.device },
    reply_to: replyTo,
    room: room?.id,
    stored_at: at,
    chunks: sliceChunks.reduce((sum, count) => sum + count, 0),
    is_item: ITEM_KINDS.includes(kind),
    // An answer with no outcome has no move, and so is refused like any that does not fit.
    moves: outcome || kind === "answer" ? (outcome && kind === "answer" ? MOVES[outcome] : []) : undefined,
  }
}

function deliveryRows({ envelope, terms }: Submission, index: number): object[] {
  return envelope.to.map(({ person, mailKey, route }, slot) => ({
    id: deliveryId(envelope.id, slot),
    job: index + 1,
    recipient: person,
    mail_key: mailKey,
    intent: terms[slot]?.intent,
    over_quota: terms[slot]?.overQuota,
    holder: terms[slot]?.holder,
    ...route,
  }))
}
