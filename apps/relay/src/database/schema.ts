import type { DeliveryStatus, Intent, ItemState, Kind, Outcome, Rejection, SessionState } from "@crosstalk/protocol"
import { sql } from "drizzle-orm"
import { bigint, boolean, customType, index, integer, pgTable, primaryKey, text, timestamp } from "drizzle-orm/pg-core"

const instant = () => timestamp({ withTimezone: true })
const bytea = customType<{ data: never }>({ dataType: () => "bytea" })
const personId = () => text().references(() => people.id)

/** One row. The id names this database for life; the epoch changes when it is restored from a backup. */
export const relay = pgTable("relay", {
  singleton: boolean().primaryKey().default(true),
  id: text().notNull(),
  epoch: text().notNull(),
})

/** The signed logs of people and rooms. The identity tables below are indexes over these. */
export const logEntries = pgTable(
  "log_entries",
  { log: text().notNull(), position: integer().notNull(), entry: text().notNull() },
  (table) => [primaryKey({ columns: [table.log, table.position] })],
)

export const people = pgTable("people", {
  id: text().primaryKey(),
  handle: text().notNull().unique(),
  mailKey: text().notNull(),
  logLength: integer().notNull(),
  admin: boolean().notNull(),
  /** The link that admitted them. */
  link: text().notNull(),
  joinedAt: instant().notNull(),
})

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
    makesAdmin: boolean().notNull().default(false),
    usesLeft: integer().notNull(),
    revoked: boolean().notNull().default(false),
    expiresAt: instant().notNull(),
  },
  (table) => [index().on(table.inviter)],
)

/** What `person` may see of `peer`. A pairing is two rows. */
export const pairings = pgTable(
  "pairings",
  {
    person: personId().notNull(),
    peer: personId().notNull(),
    /** The length of the peer's log when the pairing ended: enough to verify old mail, and nothing newer. */
    endedAtLength: integer(),
    presenceGrant: text(),
    grantVersion: text(),
  },
  (table) => [primaryKey({ columns: [table.person, table.peer] })],
)

export const roomMembers = pgTable(
  "room_members",
  { room: text().notNull(), person: personId().notNull(), accepted: boolean().notNull() },
  (table) => [primaryKey({ columns: [table.room, table.person] }), index().on(table.person)],
)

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
    body: text().notNull(),
    storedAt: instant().notNull(),
  },
  (table) => [index().on(table.sender, table.position)],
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
    bytes: integer().notNull(),
    storedAt: instant().notNull(),
    anchor: text().$type<"name" | "reply">(),
    session: text(),
    repo: text(),
    branch: text(),
    holder: text(),
    passedBy: text().array().notNull().default([]),
    status: text().$type<DeliveryStatus>().notNull().default("stored"),
    reason: text().$type<Rejection>(),
    unattended: boolean().notNull().default(false),
    skimmed: boolean().notNull().default(false),
  },
  (table) => [
    index().on(table.message),
    index().on(table.recipient, table.position),
    index("deliveries_unread_index").on(table.recipient, table.position).where(sql`status in ('stored', 'noticed')`),
  ],
)

/** The one state of each ask and handoff. */
export const items = pgTable(
  "items",
  {
    id: text().primaryKey(),
    kind: text().$type<Kind>().notNull(),
    sender: text().notNull(),
    recipients: text().array().notNull(),
    state: text().$type<ItemState>().notNull().default("open"),
    taker: text(),
    /** The message that last changed the state. */
    movedBy: text(),
  },
  (table) => [
    index("items_waiting_sender_index").on(table.sender).where(sql`state in ('open', 'accepted')`),
    index("items_waiting_recipients_index").using("gin", table.recipients).where(sql`state in ('open', 'accepted')`),
  ],
)

/** Keyed by sender too: chunks come before their message, when anyone could claim its id. */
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
  (table) => [primaryKey({ columns: [table.message, table.sender, table.slice, table.chunk] })],
)
