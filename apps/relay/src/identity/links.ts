import {
  DAY_MS,
  DEFAULT_LINK_DAYS,
  formatLink,
  linkSigner,
  newLink,
  type PublicKey,
  Refused,
} from "@crosstalk/protocol"
import { eq, sql } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { links, people } from "../database/schema.ts"

type StoredLink = typeof links.$inferSelect

export function expiryAfter(days: number, now: Date): Date {
  return new Date(now.getTime() + Math.ceil(days * DAY_MS))
}

/** While nobody has joined, makes a link whose first user becomes the admin. */
export async function firstAdminLink(orm: Orm, publicUrl: string, now: Date): Promise<string | undefined> {
  const [anyone] = await orm.select({ id: people.id }).from(people).limit(1)
  if (anyone) return undefined
  const link = newLink(publicUrl)
  await orm.insert(links).values({
    key: linkSigner(link).publicKey,
    makesAdmin: true,
    usesLeft: 1,
    expiresAt: expiryAfter(DEFAULT_LINK_DAYS, now),
  })
  return formatLink(link)
}

export async function usableLink(orm: Orm, key: PublicKey, now: Date): Promise<StoredLink> {
  const [link] = await orm.select().from(links).where(eq(links.key, key))
  if (!link) throw new Refused({ code: "link_unknown" })
  if (link.revoked) throw new Refused({ code: "link_revoked" })
  if (link.usesLeft < 1) throw new Refused({ code: "link_used" })
  if (link.expiresAt <= now) throw new Refused({ code: "link_expired" })
  return link
}

/** Call it under the identity lock. The first admin's join uses up every link that a start printed. */
export async function spendLink(orm: Orm, key: PublicKey, now: Date): Promise<StoredLink> {
  const link = await usableLink(orm, key, now)
  await orm
    .update(links)
    .set({ usesLeft: sql`${links.usesLeft} - 1` })
    .where(link.makesAdmin ? eq(links.makesAdmin, true) : eq(links.key, key))
  return link
}
