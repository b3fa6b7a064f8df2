import {
  deliveryId,
  type Envelope,
  type Intent,
  ITEM_KINDS,
  MIB,
  type Params,
  type PersonId,
  type RandomId,
  RELAY_MOVES,
  type Route,
} from "@crosstalk/protocol"
import { Batcher } from "../batcher.ts"
import type { Database, Statement } from "../database/database.ts"
import type { Identity } from "../identity/login.ts"
import { commitStatement } from "./commit-statement.ts"

const MAX_BATCH_JOBS = 500
const MAX_BATCH_BYTES = 4 * MIB

/** How one recipient is to get a message. */
export interface DeliveryPlan {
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
  plans: DeliveryPlan[]
  at: Date
  /** It comes back with a voucher, after the relay lost it. */
  resent: boolean
}

interface Marking {
  recipient: PersonId
  marks: Params<"mail.mark">
}

export type Verdict =
  | /** `rules` are the recipient's, where there is only one. */
  { verdict: "stored"; position: number; strangers: PersonId[] | null; rules: string | null }
  | { verdict: "known" | "device_removed" | "not_peer" | "not_member" | "stale_key" | "slice_missing" | "item_moved" }

type MessageRow = Record<string, unknown>
type Job = Submission | Marking

/** The group commit. A promise resolves only once its rows are on disk. */
export class Committer {
  readonly #prepare: Database["prepare"]
  readonly #statements = new Map<string, Statement>()
  readonly #batcher = new Batcher<Job, Verdict | undefined>((jobs) => this.#commit(jobs), {
    maxJobs: MAX_BATCH_JOBS,
    maxBytes: MAX_BATCH_BYTES,
    bytesOf: (job) => ("envelope" in job ? job.envelope.body.length : job.marks.deliveries.length * 128),
    // One statement changes a row only once, so each answer to one item needs a statement of its own.
    keyOf: (job) => ("envelope" in job && job.envelope.kind === "answer" ? job.envelope.replyTo : undefined),
  })

  constructor({ prepare }: Database) {
    this.#prepare = prepare
  }

  store(submission: Submission): Promise<Verdict> {
    return this.#batcher.submit(submission) as Promise<Verdict>
  }

  mark(marking: Marking): Promise<unknown> {
    return this.#batcher.submit(marking)
  }

  drained(): Promise<void> {
    return this.#batcher.drained()
  }

  #statementFor(has: Parameters<typeof commitStatement>[0]): Statement {
    const name = Object.values(has).join()
    const statement = this.#statements.get(name) ?? this.#prepare(commitStatement(has))
    this.#statements.set(name, statement)
    return statement
  }

  async #commit(jobs: Job[]): Promise<(Verdict | undefined)[]> {
    const [messages, deliveries, marks]: [MessageRow[], object[], object[]] = [[], [], []]
    let bodies = ""
    for (const job of jobs) {
      if ("envelope" in job) {
        messages.push(messageRow(job, bodies.length))
        deliveries.push(...deliveryRows(job, messages.length))
        bodies += job.envelope.body
      } else marks.push(...markRows(job))
    }
    const has = {
      mail: messages.length > 0,
      items: messages.some((row) => row.is_item || row.moves),
      marks: messages.length < jobs.length,
    }
    const verdicts = (await this.#statementFor(has)(
      ...(has.mail ? [JSON.stringify(messages), JSON.stringify(deliveries), bodies] : []),
      ...(has.marks ? [JSON.stringify(marks)] : []),
    )) as Verdict[]
    return jobs.map((job) => ("envelope" in job ? verdicts.shift() : undefined))
  }
}

// Rows are written out field by field, here and in submissions.ts: object spreads took a large part of the time of a
// send.
function messageRow({ from, envelope, at, resent }: Submission, bodyAt: number): MessageRow {
  const { kind, outcome } = envelope
  return {
    id: envelope.id,
    format: envelope.v,
    kind,
    outcome,
    sender: from.person,
    device: from.device,
    reply_to: envelope.replyTo,
    room: envelope.room?.id,
    stored_at: at.toISOString(),
    body_at: bodyAt,
    bytes: envelope.body.length,
    chunks: envelope.sliceChunks?.reduce((sum, count) => sum + count, 0) ?? 0,
    is_item: ITEM_KINDS.includes(kind) || undefined,
    // An answer with no outcome allows no state change, so it is refused like any invalid answer.
    moves:
      !resent && (outcome || kind === "answer")
        ? outcome && kind === "answer"
          ? RELAY_MOVES[outcome]
          : []
        : undefined,
    resent: resent || undefined,
    bot: from.bot && true,
  }
}

function deliveryRows({ envelope, plans }: Submission, job: number): object[] {
  return plans.map(({ person, intent, overQuota, holder, route }, slot) => ({
    id: deliveryId(envelope.id, slot),
    job,
    recipient: person,
    mail_key: envelope.to[slot]?.mailKey,
    intent,
    over_quota: overQuota || undefined,
    holder,
    anchor: route.anchor,
    session: route.session,
    repo: route.repo,
    branch: route.branch,
    sent_by: route.sentBy,
  }))
}

function markRows({ recipient, marks }: Marking): object[] {
  const { deliveries, status, reason, unattended, skimmed } = marks
  return deliveries.map((id) => ({ id, recipient, status, reason, unattended, skimmed }))
}
