import { type Params, type PersonId, type RandomId, SECOND_MS } from "@crosstalk/protocol"
import { and, eq, gt, isNull, lte, or, type SQL } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { approvals } from "../database/schema.ts"

/** The waiting hook renews its request well within this time. A request whose relay died expires by itself. */
const LEASE_MS = 10 * SECOND_MS
const MAX_LISTED = 50

/** Posts or renews a request, and gives its verdict if it has one. */
export async function askApproval(
  orm: Orm,
  person: PersonId,
  connection: RandomId,
  { id, request }: Params<"approval.ask">,
  now: Date,
): Promise<string | null> {
  const renewed = { request, connection, leaseUntil: new Date(now.getTime() + LEASE_MS) }
  const [row] = await orm
    .insert(approvals)
    .values({ person, id, ...renewed })
    .onConflictDoUpdate({ target: [approvals.person, approvals.id], set: renewed })
    .returning({ verdict: approvals.verdict })
  return row?.verdict ?? null
}

export async function listApprovals(orm: Orm, person: PersonId, now: Date): Promise<string[]> {
  const rows = await orm
    .select({ request: approvals.request })
    .from(approvals)
    .where(waiting(person, now))
    .limit(MAX_LISTED)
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
