import { MAX_RECONNECT_DELAY_MS, type RandomId, Refused, SECOND_MS, type SessionReport } from "@crosstalk/protocol"
import { and, between, eq, gt, lte, ne, sql } from "drizzle-orm"
import { Batcher } from "../batcher.ts"
import { anyOf, type Database, type Orm, prepared } from "../database/database.ts"
import { sessions } from "../database/schema.ts"
import type { Identity } from "../identity/login.ts"
import { forgetSurplusSessions } from "./sessions.ts"

/** Long enough for every session to reconnect after its machine wakes or the relay restarts. */
export const RETURN_GRACE_MS = MAX_RECONNECT_DELAY_MS + 2 * SECOND_MS

/** The `connection` of a session that closed cleanly, and so is not expected back. */
const ENDED = ""

const REPLACED = `
  id, device, connection, state, wakeable, headless, hidden, over_budget, intake, repo, branch, card, prompted_at,
  seen_at, lease_until, awaited_until`

/**
 * Two reports of one name fail their batch, and are then retried one by one. A session that takes a new name gives up
 * its old one.
 */
const TAKE = `
  with taken as (
    insert into sessions select * from json_populate_recordset(null::sessions, $1::text::json)
    on conflict (person, name) do update set (${REPLACED}) = (select ${REPLACED} from (select excluded.*) as reported)
    where sessions.id = excluded.id or sessions.lease_until <= excluded.seen_at
    returning person, name, id, connection
  ),
  renamed as (
    delete from sessions s using taken t where s.person = t.person and s.id = t.id and s.name <> t.name
  )
  select coalesce(json_agg(connection), '[]') from taken`

const earlierLease = prepared((orm) =>
  orm
    .select({ seenAt: sessions.seenAt, awaitedUntil: sessions.awaitedUntil })
    .from(sessions)
    .where(
      and(
        eq(sessions.person, sql.placeholder("person")),
        eq(sessions.device, sql.placeholder("device")),
        eq(sessions.id, sql.placeholder("id")),
      ),
    ),
)

/**
 * Which session holds each name. Leases are in the database so that every replica routes alike. They are written in
 * batches, since a restart ends and takes them all at once.
 */
export class Leases {
  readonly #orm: Orm
  readonly #durationMs: number
  readonly #now: () => Date
  readonly #taking: Batcher<{ connection: RandomId }, boolean>
  readonly #ending = new Batcher<{ connection: RandomId; closedCleanly: boolean }, void>(async (endings) => {
    const all = endings.map(({ connection }) => connection)
    const forGood = endings.filter(({ closedCleanly }) => closedCleanly).map(({ connection }) => connection)
    const connection = sql`case when ${anyOf(sessions.connection, forGood)} then ${ENDED} else ${sessions.connection} end`
    const now = this.#now()
    const ended = await this.#orm
      .update(sessions)
      .set({ leaseUntil: now, seenAt: now, connection })
      .where(anyOf(sessions.connection, all))
      .returning({ person: sessions.person })
    await forgetSurplusSessions(this.#orm, [...new Set(ended.map(({ person }) => person))], now)
    return []
  })

  constructor(database: Database, durationMs: number, now: () => Date) {
    this.#orm = database.orm
    this.#durationMs = durationMs
    this.#now = now
    const take = database.prepare(TAKE)
    this.#taking = new Batcher(async (rows) => {
      const holders = new Set((await take(JSON.stringify(rows))) as RandomId[])
      return rows.map(({ connection }) => holders.has(connection))
    })
  }

  /** Takes or renews the lease on a name. A connection makes one report at a time. */
  async take(who: Identity, connection: RandomId, report: SessionReport): Promise<void> {
    const { promptedMsAgo, overBudget, ...reported } = report
    const now = this.#now().getTime()
    const row = {
      ...reported,
      ...who,
      connection,
      over_budget: overBudget,
      prompted_at: promptedMsAgo === undefined ? null : new Date(Math.max(0, now - promptedMsAgo)),
      seen_at: new Date(now),
      lease_until: new Date(now + this.#durationMs),
    }
    if (!(await this.#taking.submit(row))) throw new Refused({ code: "session_name_taken" })
  }

  /**
   * When a session reconnects, the sessions that dropped with it will probably follow. Their mail waits briefly, or the
   * first session back would be woken for all of it. Returns whether any session is awaited.
   */
  async awaitSiblings({ person, device }: Identity, returning: RandomId): Promise<boolean> {
    const [before] = await earlierLease(this.#orm).execute({ person, device, id: returning })
    if (!before || before.awaitedUntil) return false
    const [dropped, now] = [before.seenAt.getTime(), this.#now()]
    const awaited = await this.#orm
      .update(sessions)
      .set({ awaitedUntil: new Date(now.getTime() + RETURN_GRACE_MS) })
      .where(
        and(
          eq(sessions.person, person),
          eq(sessions.device, device),
          ne(sessions.id, returning),
          ne(sessions.connection, ENDED),
          between(sessions.seenAt, new Date(dropped - this.#durationMs), new Date(dropped + this.#durationMs)),
          lte(sessions.leaseUntil, now),
        ),
      )
      .returning({ id: sessions.id })
    return awaited.length > 0
  }

  /** A lease that is locked is being taken or ended, and waiting for it could deadlock with that batch. */
  async renew(connections: RandomId[]): Promise<void> {
    const now = this.#now()
    const unlocked = this.#orm
      .select({ connection: sessions.connection })
      .from(sessions)
      .where(anyOf(sessions.connection, connections))
      .for("update", { skipLocked: true })
    await this.#orm
      .update(sessions)
      .set({ seenAt: now, leaseUntil: new Date(now.getTime() + this.#durationMs) })
      .where(sql`${sessions.connection} = any(array${unlocked})`)
  }

  end(connection: RandomId, closedCleanly: boolean): Promise<void> {
    return this.#ending.submit({ connection, closedCleanly })
  }
}

/** For a relay that has the database to itself: no lease from before its start can be alive. */
export async function endEveryLease(orm: Orm, now: Date): Promise<void> {
  await orm.update(sessions).set({ leaseUntil: now }).where(gt(sessions.leaseUntil, now))
}
