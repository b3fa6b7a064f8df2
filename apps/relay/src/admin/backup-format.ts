/**
 * A backup is lines of JSON: a header, then `[table, row]` for each row, then a trailer with the
 * hash of all before it. Rows go by column name, so a later schema that adds columns can load them.
 */
import { getTableName } from "drizzle-orm"
import * as z from "zod"
import * as schema from "../database/schema.ts"

export const BACKUP_FORMAT = 1

export const Header = z.object({ crosstalkBackup: z.int(), schema: z.int(), at: z.iso.datetime() })
export const Trailer = z.object({ sha256: z.string() })

/** In an order that foreign keys allow. Spoken codes, permission prompts and footprints are short-lived, and left out. */
export const TABLES = [
  ...[
    schema.relay,
    schema.people,
    schema.logEntries,
    schema.devices,
    schema.links,
    schema.pairings,
    schema.rooms,
    schema.roomMembers,
  ],
  ...[
    schema.presenceGrants,
    schema.attention,
    schema.sessions,
    schema.messages,
    schema.deliveries,
    schema.items,
    schema.sliceChunks,
    schema.unsendings,
  ],
].map((table) => getTableName(table))
