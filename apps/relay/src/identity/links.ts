import {
  DAY_MS,
  DEFAULT_LINK_DAYS,
  formatLink,
  linkSigner,
  newLink,
  type PersonId,
  type PublicKey,
  Refused,
  type Result,
} from "@crosstalk/protocol"
import { and, count, eq, gt, type SQL, sql } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { links, people } from "../database/schema.ts"

type StoredLink = typeof links.$inferSelect

export function expiryAfter(days: number, now: Date): Date {
  return new Date(now.getTime() + Math.ceil(days * DAY_MS))
}

/** While nobody has joined, or when the operator asks, makes a link whose user becomes an admin. */
export async function firstAdminLink(
  orm: Orm,
  publicUrl: string,
  evenIfJoined: boolean,
  now: Date,
): Promise<string | undefined> {
  const [anyone] = await orm.select({ id: people.id }).from(people).limit(1)
  if (anyone && !evenIfJoined) return undefined
  const link = newLink(publicUrl)
  await orm.insert(links).values({
    key: linkSigner(link).publicKey,
    makesAdmin: true,
    usesLeft: 1,
    expiresAt: expiryAfter(DEFAULT_LINK_DAYS, now),
  })
  return formatLink(link)
}

/** Someone who has used a link may use it again: pairing and joining its room count as one use. */
export async function usableLink(
  orm: Orm,
  key: PublicKey,
  person: PersonId | undefined,
  now: Date,
): Promise<StoredLink> {
  const [link] = await orm.select().from(links).where(eq(links.key, key))
  if (!link) throw new Refused({ code: "link_unknown" })
  if (link.revoked) throw new Refused({ code: "link_revoked" })
  if (link.usesLeft < 1 && !link.usedBy.includes(person ?? "")) throw new Refused({ code: "link_used" })
  if (link.expiresAt <= now) throw new Refused({ code: "link_expired" })
  return link
}

/** Call it under the identity lock. The first admin's join uses up every admin link printed at a relay start. */
export async function spendLink(orm: Orm, key: PublicKey, person: PersonId, now: Date): Promise<StoredLink> {
  const link = await usableLink(orm, key, person, now)
  if (link.usedBy.includes(person)) return link
  await orm
    .update(links)
    .set({ usesLeft: sql`${links.usesLeft} - 1`, usedBy: sql`array_append(${links.usedBy}, ${person})` })
    .where(link.makesAdmin ? and(eq(links.makesAdmin, true), gt(links.usesLeft, 0)) : eq(links.key, key))
  return link
}

export async function linksBy(orm: Orm, inviter: PersonId): Promise<Result<"links">> {
  const rows = await orm.select().from(links).where(eq(links.inviter, inviter))
  return {
    links: rows.map(({ key, usesLeft, usedBy, revoked, expiresAt }) => ({
      key,
      usesLeft,
      usedBy,
      revoked,
      expiresAt: expiresAt.getTime(),
    })),
  }
}

export async function handleReplacedBy(orm: Orm, { replaces }: StoredLink): Promise<string | undefined> {
  const [old] = replaces ? await orm.select({ handle: people.handle }).from(people).where(eq(people.id, replaces)) : []
  return old?.handle
}

export async function openLinkCount(orm: Orm, inviter: PersonId, now: Date): Promise<number> {
  const [row] = await orm
    .select({ open: count() })
    .from(links)
    .where(and(eq(links.inviter, inviter), isOpen(now)))
  return row?.open ?? 0
}

export async function openLinkKeys(orm: Orm, now: Date): Promise<PublicKey[]> {
  return (await orm.select({ key: links.key }).from(links).where(isOpen(now))).map(({ key }) => key)
}

function isOpen(now: Date): SQL | undefined {
  return and(eq(links.revoked, false), gt(links.usesLeft, 0), gt(links.expiresAt, now))
}
