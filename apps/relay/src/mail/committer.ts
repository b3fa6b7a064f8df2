import {
  type DeliveryId,
  deliveryId,
  type Envelope,
  ITEM_KINDS,
  MIB,
  MOVES,
  type PersonId,
  type RandomId,
  type ReadManner,
  type Rejection,
} from "@crosstalk/protocol"
import { Batcher } from "../batcher.ts"
import type { Database, Statement } from "../database/database.ts"
import type { Identity } from "../identity/login.ts"

const MAX_BATCH_JOBS = 500
const MAX_BATCH_BYTES = 4 * MIB

export interface Submission {
  from: Identity
  envelope: Envelope
  /** The session chosen for each recipient, saving a second commit to claim it. */
  holders: (RandomId | null)[]
  at: Date
}

export interface Marks extends ReadManner {
  recipient: PersonId
  deliveries: DeliveryId[]
  status: "noticed" | "read" | "refused"
  reason?: Rejection
}

export type Verdict =
  | { verdict: "stored"; position: number }
  | { verdict: "known" | "device_removed" | "not_peer" | "not_member" | "stale_key" | "slice_missing" | "item_moved" }

/**
 * One statement, so one commit and one fsync, for a whole batch of envelopes and receipts.
 * The checks are conditions inside it: nothing can change between a check and its insert.
 */
const COMMIT = `
  with incoming as (
    select * from rows from (json_to_recordset($1::text::json) as (
      id text, format int, sender text, device text, kind text, intent text, outcome text,
      reply_to text, room text, body text, stored_at timestamptz, chunks int, is_item boolean, moves json
    )) with ordinality
  ),
  wanted as (
    select * from json_to_recordset($2::text::json) as wanted(
      id text, job int, recipient text, mail_key text, holder text, anchor text, session text, repo text, branch text
    )
  ),
  reach as (
    select w.job,
      array_agg(w.recipient) as recipients,
      bool_and(case
        when i.room is null then w.recipient = i.sender or coalesce(
          (select ended_at_length is null from pairings where person = i.sender and peer = w.recipient), false)
        else coalesce((select accepted from room_members where room = i.room and person = i.sender), false)
         and coalesce((select accepted from room_members where room = i.room and person = w.recipient), false)
      end) as allowed,
      bool_and(w.mail_key is not distinct from (select mail_key from people where id = w.recipient)) as current_keys
    from wanted w join incoming i on i.ordinality = w.job
    group by w.job
  ),
  checked as (
    select i.*, r.recipients, case
      when (select true from messages where id = i.id) then 'known'
      when (select removed from devices where id = i.device) then 'device_removed'
      when not r.allowed then case when i.room is null then 'not_peer' else 'not_member' end
      when not r.current_keys then 'stale_key'
      when i.chunks > 0
       and i.chunks <> (select count(*) from slice_chunks where message = i.id and sender = i.sender) then 'slice_missing'
    end as refusal
    from incoming i join reach r on r.job = i.ordinality
  ),
  moved as (
    update items t
    set state = m."to", moved_by = c.id, taker = case m."to" when 'accepted' then c.sender else t.taker end
    from checked c, json_to_recordset(c.moves) as m(kind text, "from" text, by text, "to" text)
    where t.id = any(array(select reply_to from checked where moves is not null))
      and t.id = c.reply_to and c.refusal is null and t.kind = m.kind and t.state = m."from"
      and case m.by
        when 'sender' then t.sender = c.sender
        when 'taker' then t.taker = c.sender and t.sender = any(c.recipients)
        else c.sender = any(t.recipients) and t.sender = any(c.recipients)
      end
    returning t.moved_by
  ),
  judged as (
    select *, coalesce(
      refusal, case when moves is null or id in (select moved_by from moved) then 'stored' else 'item_moved' end
    ) as verdict
    from checked
  ),
  opened as (
    insert into items (id, kind, sender, recipients)
    select id, kind, sender, recipients from judged where verdict = 'stored' and is_item
  ),
  stored as (
    insert into messages (id, format, sender, kind, outcome, reply_to, room, body, stored_at)
    select id, format, sender, kind, outcome, reply_to, room, body, stored_at
    from judged where verdict = 'stored' order by ordinality
    returning id, position
  ),
  delivered as (
    insert into deliveries (
      id, message, position, recipient, sender, intent, kind, reply_to, bytes, stored_at,
      anchor, session, repo, branch, holder)
    select w.id, j.id, s.position, w.recipient, j.sender, j.intent, j.kind, j.reply_to, octet_length(j.body), j.stored_at,
           w.anchor, w.session, w.repo, w.branch, w.holder
    from judged j join stored s on s.id = j.id join wanted w on w.job = j.ordinality
    where j.verdict = 'stored'
  ),
  marks as (
    select distinct on (id, recipient) *
    from json_to_recordset($3::text::json) as marks(
      id text, recipient text, status text, reason text, unattended boolean, skimmed boolean)
    order by id, recipient, status = 'noticed'
  ),
  marked as (
    update deliveries d
    set status = m.status, reason = m.reason, unattended = m.unattended is true, skimmed = m.skimmed is true
    from marks m
    where d.id = any(array(select id from marks)) and d.id = m.id and d.recipient = m.recipient
      and d.status not in (m.status, 'read', 'expired', 'refused')
  )
  select json_agg(json_build_object('verdict', j.verdict, 'position', s.position) order by j.ordinality)
  from judged j left join stored s on s.id = j.id`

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
  const { id, v, kind, intent, outcome, replyTo, room, sliceChunks = [], body } = envelope
  return {
    ...{ id, format: v, kind, intent, outcome, body, sender: from.person, device: from.device },
    reply_to: replyTo,
    room: room?.id,
    stored_at: at,
    chunks: sliceChunks.reduce((sum, count) => sum + count, 0),
    is_item: ITEM_KINDS.includes(kind),
    // An answer with no outcome has no move, and so is refused like any that does not fit.
    moves: outcome || kind === "answer" ? (outcome && kind === "answer" ? MOVES[outcome] : []) : undefined,
  }
}

function deliveryRows({ envelope, holders }: Submission, index: number): object[] {
  return envelope.to.map(({ person, mailKey, route }, slot) => ({
    id: deliveryId(envelope.id, slot),
    job: index + 1,
    recipient: person,
    mail_key: mailKey,
    holder: holders[slot],
    ...route,
  }))
}
