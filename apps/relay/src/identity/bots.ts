import {
  type Bot,
  demand,
  extendLog,
  type Hash,
  type Params,
  type PersonId,
  personRules,
  Refused,
} from "@crosstalk/protocol"
import { and, eq, isNotNull, isNull, sql } from "drizzle-orm"
import { alias } from "drizzle-orm/pg-core"
import { anyOf, type Orm } from "../database/database.ts"
import { people, presenceGrants, roomMembers } from "../database/schema.ts"
import { requireSpaceFor, storePerson } from "./logs.ts"

/** Stores the log of the bot that a room entry lists. It takes a handle, so that no bot has a person's name. */
export async function admitBot(
  tx: Orm,
  id: PersonId,
  entry: string | undefined,
  listed: Bot,
  now: Date,
): Promise<void> {
  demand(entry)
  requireSpaceFor(entry, 0)
  const log = await extendLog(personRules, [], [entry])
  const { handle, bot } = log.state
  demand(log.id === id && bot?.room === listed.room && bot.maker === listed.maker)
  const admitted = await tx
    .insert(people)
    .values({ id, handle, mailKey: "", logLength: 0, admin: false, link: "", joinedAt: now })
    .onConflictDoNothing()
    .returning()
  if (admitted.length === 0) throw new Refused({ code: "handle_taken", handle })
  await storePerson(tx, log, 0, now)
}

/** So that a new token can be made under the old name. */
export async function freeBotNames(tx: Orm, gone: PersonId[]): Promise<void> {
  await tx
    .update(people)
    .set({ holdsHandle: false })
    .where(and(anyOf(people.id, gone), isNotNull(people.bot)))
}

/** The bots that are in a room now, and whose maker is too: one who is barred from the relay is no longer `accepted`. */
function activeBots(orm: Orm) {
  const maker = alias(roomMembers, "maker")
  return orm
    .select({ id: people.id, room: roomMembers.room, maker: sql<PersonId>`${maker.person}`.as("maker") })
    .from(people)
    .innerJoin(roomMembers, and(eq(roomMembers.person, people.id), isNull(roomMembers.endedAtLength)))
    .innerJoin(maker, and(eq(maker.room, roomMembers.room), eq(maker.person, sql`${people.bot} ->> 'maker'`)))
    .where(eq(maker.accepted, true))
    .as("bots")
}

export async function requireActiveBot(orm: Orm, id: PersonId): Promise<{ room: Hash; maker: PersonId }> {
  const bots = activeBots(orm)
  const [bot] = await orm.select().from(bots).where(eq(bots.id, id))
  if (!bot) throw new Refused({ code: "bot_ended" })
  return bot
}

/** Lets a new bot reach the members who have not connected since. Each one's own grant then replaces the maker's word. */
export async function introduce(orm: Orm, caller: PersonId, { bot, grants }: Params<"bot.introduce">): Promise<void> {
  const { room, maker } = await requireActiveBot(orm, bot)
  if (maker !== caller) throw new Refused({ code: "not_member" })
  const members = await orm
    .select({ person: roomMembers.person })
    .from(roomMembers)
    .where(and(eq(roomMembers.room, room), eq(roomMembers.accepted, true)))
  const rows = grants
    .filter(({ about }) => members.some(({ person }) => person === about))
    .map(({ about, grant }) => ({ reader: bot, owner: about, version: "introduced", sealed: grant }))
  if (rows.length > 0) await orm.insert(presenceGrants).values(rows).onConflictDoNothing()
}
