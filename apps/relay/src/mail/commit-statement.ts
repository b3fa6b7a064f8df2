/**
 * Whether the answer `c` may change the item `t` without going to its sender. That is so for a leaver's handoff, whose
 * outcomes are sealed to nobody but their writer.
 */
const SENDER_HAS_LEFT = `
  t.kind = 'handoff' and not (
    select case when room is null then exists (select from peers where person = c.sender and peer = t.sender)
      else exists (select from room_members where room = messages.room and person = t.sender and accepted) end
    from messages where id = t.id)`

/** Changes each item that an answer in `checked` has the right to change. */
export const MOVE_ITEMS = `
  update items t
  set moved_by = c.id,
    state = case when m."to" = 'declined' and cardinality(t.recipients) > 1 then 'open' else m."to" end,
    recipients = case m."to" when 'declined'
      then t.recipients[:array_position(t.recipients, c.sender) - 1] || t.recipients[array_position(t.recipients, c.sender) + 1:]
      else t.recipients end,
    taker = case m."to" when 'accepted' then c.sender when 'done' then c.sender when 'declined' then null else t.taker end
  from checked c, json_to_recordset(c.moves) as m(kind text, "from" text, by text, "to" text)
  where t.id = any(array(select reply_to from checked where moves is not null))
    and t.id = c.reply_to and c.refusal is null and t.kind = m.kind and t.state = m."from"
    and case m.by
      when 'sender' then t.sender = c.sender
      when 'anyone' then true
      when 'taker' then t.taker = c.sender
      else c.sender = any(t.recipients)
    end
    and (m.by = 'sender' or t.sender = any(c.recipients) or ${SENDER_HAS_LEFT})
  returning t.moved_by`

const CHECK = `
  incoming as (
    select * from rows from (json_to_recordset($1::text::json) as (
      id text, format int, sender text, device text, kind text, outcome text,
      reply_to text, room text, stored_at timestamptz, body_at int, bytes int, chunks int, is_item boolean, moves json,
      resent boolean, bot boolean
    )) with ordinality
  ),
  wanted as (
    select * from json_to_recordset($2::text::json) as wanted(
      id text, job int, recipient text, mail_key text, intent text, over_quota boolean,
      holder text, anchor text, session text, repo text, branch text, sent_by text
    )
  ),
  placed as (
    select w.*, i.room,
      i.bot is true or w.recipient = i.sender
        or (select true from peers where person = i.sender and peer = w.recipient limit 1) is true as known,
      i.room is not null
        and (select accepted or i.bot and ended_at_length is null from room_members where room = i.room and person = i.sender) is true
        and (select accepted from room_members where room = i.room and person = w.recipient) is true as in_room
    from wanted w join incoming i on i.ordinality = w.job
  ),
  reach as (
    select job, array_agg(recipient) as recipients, array_agg(recipient) filter (where not known) as strangers,
      bool_and(case when room is null then known else in_room end) as allowed,
      bool_and(p.mail_key is not distinct from (select mail_key from people where id = recipient)) as current_keys
    from placed p group by job
  ),
  checked as (
    select i.*, r.recipients, r.strangers, case
      when (select true from messages where id = i.id) then 'known'
      when (select removed from devices where id = i.device) then 'device_removed'
      when i.chunks > 0
       and i.chunks <> (select count(*) from slice_chunks where message = i.id and sender = i.sender) then 'slice_missing'
      -- The rest was checked when it was first stored.
      when i.resent then null
      when not r.allowed then case when i.room is null then 'not_peer' else 'not_member' end
      when not r.current_keys then 'stale_key'
    end as refusal
    from incoming i join reach r on r.job = i.ordinality
  )`

const JUDGE_WITH_ITEMS = `
  moved as (${MOVE_ITEMS}),
  judged as (
    select *, coalesce(
      refusal, case when moves is null or id in (select moved_by from moved)
        -- After a restore or a rollback, an answer can come before its question does.
        or outcome is not null and reply_to is not null and (select true from items where items.id = reply_to) is null
      then 'stored' else 'item_moved' end
    ) as verdict
    from checked
  ),
  opened as (
    insert into items (id, kind, sender, recipients)
    select id, kind, sender, recipients from judged where verdict = 'stored' and is_item
  )`

const JUDGE = `judged as not materialized (select *, coalesce(refusal, 'stored') as verdict from checked)`

/** The bodies, which are ASCII, come end to end in $3. In the JSON they would be escaped, parsed and copied at each step. */
const STORE = `
  stored as (
    insert into messages (id, format, sender, kind, outcome, reply_to, room, body, stored_at)
    select id, format, sender, kind, outcome, reply_to, room,
      convert_from(substr((select convert_to($3::text, 'UTF8')), body_at + 1, bytes), 'UTF8'), stored_at
    from judged where verdict = 'stored' order by ordinality
    returning id, position
  ),
  delivered as (
    insert into deliveries (
      id, message, position, recipient, sender, intent, kind, reply_to, room, stranger, stored_at,
      anchor, session, repo, branch, sent_by, holder, status, reason, bytes, weight)
    select p.id, j.id, s.position, p.recipient, j.sender, p.intent, j.kind, j.reply_to, j.room, not p.known, j.stored_at,
      p.anchor, p.session, p.repo, p.branch, p.sent_by, p.holder,
      case when p.over_quota then 'refused' else 'stored' end, case when p.over_quota then 'quota_full' end,
      j.bytes, j.bytes + case when j.chunks = 0 then 0 else
        (select sum(octet_length(data)) from slice_chunks where message = j.id and sender = j.sender) end
    from judged j join stored s on s.id = j.id join placed p on p.job = j.ordinality
    where j.verdict = 'stored'
  )`

const markFrom = (parameter: string): string => `
  marks as (
    select distinct on (id, recipient) *
    from json_to_recordset(${parameter}::text::json) as marks(
      id text, recipient text, status text, reason text, unattended boolean, skimmed boolean)
    order by id, recipient, status = 'noticed'
  ),
  marked as (
    update deliveries d
    set status = m.status, reason = m.reason, unattended = m.unattended is true, skimmed = m.skimmed is true
    from marks m
    where d.id = any(array(select id from marks)) and d.id = m.id and d.recipient = m.recipient
      and d.status not in (m.status, 'read', 'expired', 'refused')
      -- A read that crossed an unsend has happened all the same, and the sender's receipt must say so.
      and (d.status <> 'unsent' or m.status = 'read')
  )`

const VERDICTS = `
  select json_agg(json_build_object(
    'verdict', j.verdict, 'position', s.position, 'strangers', j.strangers,
    'rules', (select rules from attention where j.room is null and person = j.recipients[1])
  ) order by j.ordinality)
  from judged j left join stored s on s.id = j.id`

/**
 * One statement, so one commit and one fsync, for a whole batch of envelopes and receipts. The checks are conditions
 * inside it: nothing can change between a check and its insert. Setting a statement up is most of the cost of a small
 * batch, so each kind of batch has only the steps that it needs.
 */
export function commitStatement(has: { mail: boolean; items: boolean; marks: boolean }): string {
  if (!has.mail) return `with ${markFrom("$1")} select null`
  const steps = [CHECK, has.items ? JUDGE_WITH_ITEMS : JUDGE, STORE]
  return `with ${has.marks ? [markFrom("$4"), ...steps] : steps} ${VERDICTS}`
}
