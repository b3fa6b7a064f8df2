import { randomInt } from "node:crypto"
import {
  CODE_LIFETIME_MS,
  type Params,
  type PersonId,
  Refused,
  type Result,
  randomId,
  type SlotPurpose,
} from "@crosstalk/protocol"
import { and, count, eq, gt, isNull, lte, or, sql } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { slots } from "../database/schema.ts"
import { underIdentityLock } from "./logs.ts"

const MAX_SLOTS_PER_PERSON = 10
/** With those that have been claimed, and not yet expired. */
const MAX_RECENT_SLOTS_PER_PERSON = 50
const MAX_MESSAGES_PER_SIDE = 6

/**
 * A slot is where two clients meet to run the PAKE of a spoken code. Its number is the code's
 * public part. It takes one guest, and both sides poll it, so it needs nothing but the database.
 */
export function openSlot(orm: Orm, owner: PersonId, purpose: SlotPurpose, now: Date): Promise<Result<"slot.open">> {
  return underIdentityLock(orm, async (tx) => {
    await tx.delete(slots).where(lte(slots.expiresAt, now))
    const [own = { open: 0, recent: 0 }] = await tx
      .select({ open: sql`count(*) - count(${slots.guest})`.mapWith(Number), recent: count() })
      .from(slots)
      .where(eq(slots.owner, owner))
    if (own.open >= MAX_SLOTS_PER_PERSON)
      throw new Refused({ code: "too_many", what: "codes", limit: MAX_SLOTS_PER_PERSON })
    if (own.recent >= MAX_RECENT_SLOTS_PER_PERSON)
      throw new Refused({ code: "too_many", what: "codes", limit: MAX_RECENT_SLOTS_PER_PERSON })
    const taken = new Set((await tx.select({ slot: slots.slot }).from(slots)).map(({ slot }) => slot))
    // Random, so that someone typing an old code is unlikely to claim a new code's slot.
    let slot: number
    do slot = randomInt(1, 100 + 10 * taken.size)
    while (taken.has(slot))
    const ticket = randomId()
    await tx
      .insert(slots)
      .values({ slot, purpose, owner, host: ticket, expiresAt: new Date(now.getTime() + CODE_LIFETIME_MS) })
    return { slot, ticket }
  })
}

export async function claimSlot(
  orm: Orm,
  { slot, purpose }: Params<"slot.claim">,
  now: Date,
): Promise<Result<"slot.claim">> {
  const ticket = randomId()
  const claimed = await orm
    .update(slots)
    .set({ guest: ticket })
    .where(and(eq(slots.slot, slot), eq(slots.purpose, purpose), isNull(slots.guest), gt(slots.expiresAt, now)))
    .returning({ slot: slots.slot })
  if (claimed.length === 0) throw new Refused({ code: "code_unknown" })
  return { ticket }
}

/** Stores `say`, and returns every PAKE message that the other side has sent. */
export async function exchange(
  orm: Orm,
  { slot, ticket, say }: Params<"slot.exchange">,
  now: Date,
): Promise<Result<"slot.exchange">> {
  const mine = and(eq(slots.slot, slot), or(eq(slots.host, ticket), eq(slots.guest, ticket)), gt(slots.expiresAt, now))
  const [row] = await orm.select().from(slots).where(mine)
  if (!row) throw new Refused({ code: "code_expired" })
  const [own, other] = row.host === ticket ? (["hostSaid", "guestSaid"] as const) : (["guestSaid", "hostSaid"] as const)
  if (say !== undefined) {
    await orm
      .update(slots)
      .set({ [own]: sql`array_append(${slots[own]}, ${say})` })
      .where(and(mine, sql`cardinality(${slots[own]}) < ${MAX_MESSAGES_PER_SIDE}`))
  }
  return { heard: row[other] }
}
