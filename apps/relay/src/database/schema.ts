import type {
  Bot,
  DeliveryRefusal,
  DeliveryStatus,
  Intake,
  Intent,
  ItemState,
  Kind,
  Outcome,
  SessionState,
} from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import {
  bigint,
  boolean,
  customType,
  index,
  integer,
  json,
  pgTable,
  pgView,
  primaryKey,
  text,
  timestamp,
  uniqueIndex,
} from "drizzle-orm/pg-core"

const instant = () => timestamp({ withTimezone: true })
const bytea = customType<{ data: never }>({ dataType: () => "bytea" })
const personId = () => text().references(() => people.id)

/** One row. The id names this database for life; the epoch changes when it is restored or rolled back. */
export const relay = pgTable("relay", {
  singleton: boolean().primaryKey().default(true),
  id: text().notNull(),
  epoch: text().notNull(),
  restoredAt: instant(),
  /** Signs vouchers. A database or a backup from 0.1.0 has none until a relay starts on it. */
  secret: text(),
  /** Until then, log entries are taken back without a voucher, since 0.1.0 gave none. */
  trustingUntil: instant(),
})

/** The signed logs of people and rooms. The identity tables below are indexes over these. */
export const logEntries = pgTable(
  "log_entries",
  {
    log: text().notNull(),
    position: integer().notNull(),
    entry: text().notNull(),
    /** The log's tips once this entry was stored, unless it was the only one. */
    tips: text().array(),
  },
  (table) => [primaryKey({ columns: [table.log, table.position] })],
)

export const people = pgTable(
  "people",
  {
    id: text().primaryKey(),
    handle: text().notNull(),
    /** False once a replacement has taken it. */
    holdsHandle: boolean().notNull().default(true),
    barred: boolean().notNull().default(false),
    mailKey: text().notNull(),
    logLength: integer().notNull(),
    admin: boolean().notNull(),
    /** The link that admitted them. */
    link: text().notNull(),
    joinedAt: instant().notNull(),
    /** Set for a bot. Its row in `room_members` is never `accepted`, so no post reaches it. */
    bot: json().$type<Bot>(),
  },
  (table) => [uniqueIndex().on(table.handle).where(sql`holds_handle`)],
)

export const devices = pgTable(
  "devices",
  {
    id: text().primaryKey(),
    person: personId().notNull(),
    removed: boolean().notNull().default(false),
    client: text(),
    seenAt: instant().notNull(),
  },
  (table) => [index().on(table.person)],
)

export const links = pgTable(
  "links",
  {
    key: text().primaryKey(),
    inviter: personId(),
    /** The admin who made it, for a link with no inviter. */
    madeBy: text(),
    replaces: text(),
    makesAdmin: boolean().notNull().default(false),
    room: text(),
    usesLeft: integer().notNull(),
    usedBy: text().array().notNull().default([]),
    revoked: boolean().notNull().default(false),
    expiresAt: instant().notNull(),
  },
  (table) => [index().on(table.inviter)],
)

/** A pairing is two rows, one for each side. */
export const pairings = pgTable(
  "pairings",
  {
    person: personId().notNull(),
    peer: personId().notNull(),
    /** The length of the peer's log when the pairing ended: enough to verify old mail, and nothing newer. */
    endedAtLength: integer(),
  },
  (table) => [primaryKey({ columns: [table.person, table.peer] })],
)

export const rooms = pgTable("rooms", {
  id: text().primaryKey(),
  team: boolean().notNull(),
  logLength: integer().notNull(),
})

/** Members and invitees, past and present. The `AtLength` columns are lengths of the room's log. */
export const roomMembers = pgTable(
  "room_members",
  {
    room: text().notNull(),
    person: personId().notNull(),
    accepted: boolean().notNull(),
    firstAtLength: integer().notNull(),
    endedAtLength: integer(),
    /** For someone who has gone: how much of their own log the room still sees. */
    shownLength: integer(),
    /** For someone who has gone: how much they still see of the log of each person in the room. */
    seenLengths: json().$type<Record<string, number>>(),
  },
  (table) => [primaryKey({ columns: [table.room, table.person] }), index().on(table.person)],
)

/** Two people are peers if they are paired, or in one team room. */
export const peers = pgView("peers", { person: text().notNull(), peer: text().notNull() }).as(sql`
  select person, peer from pairings where ended_at_length is null
  union all
  select mine.person, theirs.person as peer
  from room_members mine
  join rooms on rooms.id = mine.room and rooms.team
  join room_members theirs on theirs.room = mine.room and theirs.accepted and theirs.person <> mine.person
  where mine.accepted`)

export const presenceGrants = pgTable(
  "presence_grants",
  { reader: personId().notNull(), owner: personId().notNull(), version: text().notNull(), sealed: text().notNull() },
  (table) => [primaryKey({ columns: [table.reader, table.owner] })],
)

/** `rules` is the JSON inside `signed`. */
export const attention = pgTable("attention", {
  person: personId().primaryKey(),
  version: integer().notNull(),
  signed: text().notNull(),
  rules: text().notNull(),
})

/** Sealed permission prompts, each for as long as its hook waits. */
export const approvals = pgTable(
  "approvals",
  {
    person: personId().notNull(),
    id: text().notNull(),
    connection: text().notNull(),
    request: text().notNull(),
    verdict: text(),
    leaseUntil: instant().notNull(),
  },
  (table) => [primaryKey({ columns: [table.person, table.id] })],
)

/** `host` and `guest` are the tickets of the two sides of a spoken code. */
export const slots = pgTable("slots", {
  slot: integer().primaryKey(),
  purpose: text().notNull(),
  owner: personId().notNull(),
  host: text().notNull(),
  guest: text(),
  hostSaid: text().array().notNull().default([]),
  guestSaid: text().array().notNull().default([]),
  expiresAt: instant().notNull(),
})

/** The latest hints between replicas, where a pooler rules out LISTEN. */
export const hints = pgTable("hints", {
  position: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
  payload: text().notNull(),
})

/** One row for each blinded name, held by the session whose lease is running. */
export const sessions = pgTable(
  "sessions",
  {
    person: personId().notNull(),
    name: text().notNull(),
    id: text().notNull(),
    device: text().notNull(),
    connection: text().notNull(),
    state: text().$type<SessionState>().notNull(),
    wakeable: boolean().notNull(),
    headless: boolean().notNull(),
    hidden: boolean().notNull(),
    overBudget: text().array().notNull(),
    intake: json().$type<Intake>(),
    repo: text(),
    branch: text(),
    card: text().notNull(),
    promptedAt: instant(),
    seenAt: instant().notNull(),
    leaseUntil: instant().notNull(),
    /** Set while a dropped session is expected back, so that mail for it is not routed elsewhere. */
    awaitedUntil: instant(),
  },
  (table) => [primaryKey({ columns: [table.person, table.name] }), index().on(table.connection)],
)

/** The sealed footprint of each checkout with unmerged work. `checkout` and `repos` are blinded names. */
export const footprints = pgTable(
  "footprints",
  {
    person: personId().notNull(),
    checkout: text().notNull(),
    repos: text().array().notNull(),
    version: text().notNull(),
    sealed: text().notNull(),
    storedAt: instant().notNull(),
  },
  (table) => [primaryKey({ columns: [table.person, table.checkout] })],
)

export const messages = pgTable(
  "messages",
  {
    id: text().primaryKey(),
    position: bigint({ mode: "number" }).generatedAlwaysAsIdentity(),
    format: integer().notNull(),
    sender: text().notNull(),
    kind: text().$type<Kind>().notNull(),
    outcome: text().$type<Outcome>(),
    replyTo: text(),
    room: text(),
    /** Empty once it has expired. */
    body: text().notNull(),
    storedAt: instant().notNull(),
  },
  (table) => [
    index().on(table.sender, table.position),
    index().on(table.storedAt),
    index("messages_answers_index").on(table.replyTo).where(sql`kind = 'answer'`),
  ],
)

/** Repeats a few columns of its message, so that routing never reads a table that holds bodies. */
export const deliveries = pgTable(
  "deliveries",
  {
    id: text().primaryKey(),
    message: text().notNull(),
    position: bigint({ mode: "number" }).notNull(),
    recipient: text().notNull(),
    sender: text().notNull(),
    intent: text().$type<Intent>().notNull(),
    kind: text().$type<Kind>().notNull(),
    replyTo: text(),
    room: text(),
    stranger: boolean().notNull(),
    /** The size of the body, and so 0 once that has expired. */
    bytes: integer().notNull(),
    /** The size of the body and its slices, as counted in the unread quota. */
    weight: integer().notNull(),
    storedAt: instant().notNull(),
    anchor: text().$type<"name" | "reply">(),
    session: text(),
    repo: text(),
    branch: text(),
    sentBy: text(),
    holder: text(),
    passedBy: text().array().notNull().default([]),
    status: text().$type<DeliveryStatus>().notNull().default("stored"),
    reason: text().$type<DeliveryRefusal>(),
    unattended: boolean().notNull().default(false),
    skimmed: boolean().notNull().default(false),
  },
  (table) => [
    index().on(table.message),
    index().on(table.recipient, table.position),
    index("deliveries_unread_index").on(table.recipient, table.position).where(sql`status in ('stored', 'noticed')`),
  ],
)

/** The state of each ask and handoff, shared by all its recipients. */
export const items = pgTable(
  "items",
  {
    id: text().primaryKey(),
    kind: text().$type<Kind>().notNull(),
    sender: text().notNull(),
    recipients: text().array().notNull(),
    state: text().$type<ItemState>().notNull().default("open"),
    taker: text(),
    /** The id of the answer that last changed the state. */
    lastAnswer: text("moved_by"),
  },
  (table) => [
    index("items_waiting_sender_index").on(table.sender).where(sql`state in ('open', 'accepted')`),
    index("items_waiting_recipients_index").using("gin", table.recipients).where(sql`state in ('open', 'accepted')`),
  ],
)

/** A row for the sender of each message that was unsent, and for each recipient who lost it. The message may be unknown. */
export const unsendings = pgTable(
  "unsendings",
  { person: text().notNull(), message: text().notNull(), sender: text().notNull(), at: instant().notNull() },
  (table) => [primaryKey({ columns: [table.person, table.message, table.sender] })],
)

/** Keyed by sender too: chunks are uploaded before their message, when anyone could still use the message's id. */
export const sliceChunks = pgTable(
  "slice_chunks",
  {
    message: text().notNull(),
    sender: text().notNull(),
    slice: integer().notNull(),
    chunk: integer().notNull(),
    data: bytea().notNull(),
    storedAt: instant().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.message, table.sender, table.slice, table.chunk] }),
    index().on(table.sender),
  ],
)
