import { KIB, type Params, type PersonId, type RandomId, Refused, SECOND_MS } from "@crosstalk/protocol"
import { and, eq, gt, isNull, lte, ne, or, type SQL, sql } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { approvals } from "../database/schema.ts"

/** The waiting hook renews its request well within this time. A request whose relay died expires by itself. */
const LEASE_MS = 10 * SECOND_MS
const MAX_PER_PERSON = 50
/** Half of the smallest storage quota, which leaves room for their verdicts. */
const MAX_BYTES_PER_PERSON = 512 * KIB

/** Posts or renews a request, and gives its verdict if it has one. */
export async function askApproval(
  orm: Orm,
  person: PersonId,
  connection: RandomId,
  { id, request }: Params<"approval.ask">,
  now: Date,
): Promise<string | null> {
  await requireRoom(orm, person, { id, request }, now)
  const renewed = { request, connection, leaseUntil: new Date(now.getTime() + LEASE_MS) }
  const [row] = await orm
    .insert(approvals)
    .values({ person, id, ...renewed })
    .onConflictDoUpdate({ target: [approvals.person, approvals.id], set: renewed })
    .returning({ verdict: approvals.verdict })
  return row?.verdict ?? null
}

/** A renewal that takes no more space is always allowed. */
async function requireRoom(
  orm: Orm,
  person: PersonId,
  { id, request }: Params<"approval.ask">,
  now: Date,
): Promise<void> {
  const own = eq(approvals.person, person)
  await orm.delete(approvals).where(and(own, lte(approvals.leaseUntil, now), ne(approvals.id, id)))
  const stored = await orm
    .select({ id: approvals.id, bytes: sql<number>`octet_length(${approvals.request})` })
    .from(approvals)
    .where(own)
  if (stored.some((row) => row.id === id && row.bytes >= request.length)) return
  const bytes = stored.reduce((sum, row) => sum + row.bytes, request.length)
  if (stored.length >= MAX_PER_PERSON || bytes > MAX_BYTES_PER_PERSON)
    throw new Refused({ code: "too_many", what: "permission prompts", limit: Math.min(stored.length, MAX_PER_PERSON) })
}

export async function listApprovals(orm: Orm, person: PersonId, now: Date): Promise<string[]> {
  const rows = await orm
    .select({ request: approvals.request })
    .from(approvals)
    .where(waiting(person, now))
    .limit(MAX_PER_PERSON)
  return rows.map(({ request }) => request)
}

/** The first answer wins. */
export async function answerApproval(
  orm: Orm,
  person: PersonId,
  { id, verdict }: Params<"approval.answer">,
  now: Date,
): Promise<boolean> {
  const answered = await orm
    .update(approvals)
    .set({ verdict })
    .where(and(waiting(person, now), eq(approvals.id, id)))
    .returning({ id: approvals.id })
  return answered.length > 0
}

export async function endApprovals(orm: Orm, person: PersonId, connection: RandomId, now: Date): Promise<void> {
  await orm
    .delete(approvals)
    .where(and(eq(approvals.person, person), or(eq(approvals.connection, connection), lte(approvals.leaseUntil, now))))
}

function waiting(person: PersonId, now: Date): SQL | undefined {
  return and(eq(approvals.person, person), isNull(approvals.verdict), gt(approvals.leaseUntil, now))
}
