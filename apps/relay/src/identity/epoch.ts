import { randomBytes } from "node:crypto"
import { DAY_MS, type PublicKey, type RandomId, randomId } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import { anyOf, type Orm } from "../database/database.ts"
import { links, relay } from "../database/schema.ts"
import { underIdentityLock } from "./logs.ts"
import type { Issuer } from "./vouchers.ts"

const TRUSTING_MS = 30 * DAY_MS

/** The `relay` row. An epoch lasts from one restore or rollback to the next. */
export interface Epoch extends Issuer {
  relay: RandomId
  id: RandomId
}

export function epochIn({ id, epoch, restoredAt, secret, trustingUntil }: typeof relay.$inferSelect): Epoch {
  const since = restoredAt?.getTime() ?? 0
  return { relay: id, id: epoch, since, secret: secret ?? "", trustingUntil: trustingUntil?.getTime() ?? 0 }
}

/** Names a new database, and gives a secret to one that has none. */
export async function identify(orm: Orm, now: Date): Promise<Epoch> {
  const trustingUntil = new Date(now.getTime() + TRUSTING_MS).toISOString()
  const [row] = await orm
    .insert(relay)
    .values({ id: randomId(), epoch: randomId(), secret: randomBytes(32).toString("base64url") })
    .onConflictDoUpdate({
      target: relay.singleton,
      set: {
        secret: sql`coalesce(${relay.secret}, excluded.secret)`,
        trustingUntil: sql`case when ${relay.secret} is null then ${trustingUntil}::timestamptz else ${relay.trustingUntil} end`,
      },
    })
    .returning()
  return epochIn(row as typeof relay.$inferSelect)
}

/**
 * Begins a new epoch, because the database has lost what was stored in the one that began at `lostSince`. Does nothing if
 * a later one has begun already. `ending` are links that may have been used since, and would work again: by default, all.
 */
export function beginEpoch(orm: Orm, lostSince: number, now: Date, ending?: PublicKey[]): Promise<Epoch> {
  return underIdentityLock(orm, async (tx) => {
    const [row] = (await tx.select().from(relay)) as [typeof relay.$inferSelect]
    if (epochIn(row).since > lostSince) return epochIn(row)
    const begun = { epoch: randomId(), restoredAt: new Date(Math.max(now.getTime(), lostSince + 1)) }
    await tx.update(relay).set(begun)
    await tx
      .update(links)
      .set({ revoked: true })
      .where(ending && anyOf(links.key, ending))
    return epochIn({ ...row, ...begun })
  })
}
