import {
  type Attention,
  AttentionRecord,
  DEFAULT_ATTENTION,
  listedAt,
  type PersonId,
  Refused,
  verify,
} from "@crosstalk/protocol"
import { and, eq, lt, sql } from "drizzle-orm"
import { anyOf, type Orm, prepared } from "../database/database.ts"
import { attention, sessions } from "../database/schema.ts"
import type { Identity } from "../identity/login.ts"
import { personOf } from "../identity/logs.ts"

/**
 * A restored database may be some versions behind. A jump to the highest possible version would block every later
 * change.
 */
const MAX_VERSION_STEP = 1000

export async function storeRules(orm: Orm, { person, device }: Identity, signed: string): Promise<void> {
  const { signer, payload } = await verify("attention", AttentionRecord, signed)
  const { head, version, rules } = payload
  // The person's other devices would reject rules from an unlisted device, and then stay a version behind for ever.
  const log = signer === device ? await personOf(orm, person) : undefined
  if (!log || !listedAt(log, head, signer)) throw new Refused({ code: "bad_signature" })
  const [current] = await orm.select({ version: attention.version }).from(attention).where(eq(attention.person, person))
  if (version > (current?.version ?? 0) + MAX_VERSION_STEP)
    throw new Refused({ code: "malformed_frame", field: "params.signed" })
  const row = { person, version, signed, rules: JSON.stringify(rules) }
  const stored = await orm
    .insert(attention)
    .values(row)
    .onConflictDoUpdate({ target: attention.person, set: row, setWhere: lt(attention.version, version) })
    .returning({ version: attention.version })
  if (stored.length === 0) throw new Refused({ code: "stale_head" })
  // Closed sessions would otherwise keep a hidden repository on show for a week. Live ones report again.
  await orm.delete(sessions).where(and(eq(sessions.person, person), anyOf(sessions.repo, rules.hidden)))
}

export function parseRules(stored: string | null | undefined): Attention {
  return stored ? JSON.parse(stored) : DEFAULT_ATTENTION
}

const rulesOfPeople = prepared((orm) =>
  orm
    .select({ person: attention.person, rules: attention.rules })
    .from(attention)
    .where(anyOf(attention.person, sql.placeholder("people"))),
)

export async function rulesOf(orm: Orm, people: PersonId[]): Promise<(person: PersonId) => Attention> {
  const rows = await rulesOfPeople(orm).execute({ people: people.join() })
  const stored = new Map(rows.map(({ person, rules }) => [person, rules]))
  return (person) => parseRules(stored.get(person))
}
