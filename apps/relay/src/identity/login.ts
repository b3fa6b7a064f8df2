import {
  type Bot,
  Challenge,
  type DeviceId,
  type Params,
  type PersonId,
  PROTOCOL_VERSION,
  type PublicKey,
  type RandomId,
  Refused,
  SECOND_MS,
  verify,
} from "@crosstalk/protocol"
import { eq, getTableColumns, sql } from "drizzle-orm"
import { type Orm, prepared } from "../database/database.ts"
import { devices, people } from "../database/schema.ts"
import { isBarred } from "./logs.ts"

export interface Identity {
  person: PersonId
  device: DeviceId
  bot?: Bot
}

export interface Expected {
  nonce: RandomId
  origins: readonly string[]
}

/** Returns the key that answered this connection's challenge. */
export async function challengeSigner(
  purpose: "login" | "link-visit" | "recovery",
  proof: string,
  expected: Expected,
): Promise<PublicKey> {
  const { signer, payload } = await verify(purpose, Challenge, proof)
  if (payload.nonce !== expected.nonce) throw new Refused({ code: "bad_signature" })
  if (!expected.origins.includes(payload.origin)) throw new Refused({ code: "origin_not_allowed" })
  return signer
}

/** How stale `seenAt` may be. A device's sessions all log in together, and updating it for each would cost a commit. */
const SEEN_TO_WITHIN_MS = 30 * SECOND_MS

const deviceById = prepared((orm) =>
  orm
    .select({ ...getTableColumns(devices), bot: people.bot })
    .from(devices)
    .innerJoin(people, eq(people.id, devices.person))
    .where(eq(devices.id, sql.placeholder("id"))),
)

const recordLogin = prepared((orm) =>
  orm
    .update(devices)
    .set({ client: sql`${sql.placeholder("client")}`, seenAt: sql`${sql.placeholder("now")}` })
    .where(eq(devices.id, sql.placeholder("id"))),
)

export async function login(
  orm: Orm,
  { protocol, client, proof, person }: Params<"login">,
  expected: Expected,
  now: Date,
): Promise<Identity> {
  if (protocol !== PROTOCOL_VERSION) {
    throw new Refused({ code: "version_mismatch", upgrade: protocol < PROTOCOL_VERSION ? "client" : "relay" })
  }
  const id = await challengeSigner("login", proof, expected)
  const [device] = await deviceById(orm).execute({ id })
  if (!device || device.person !== (person ?? device.person)) throw new Refused({ code: "unknown_device" })
  if (device.client !== client || now.getTime() - device.seenAt.getTime() > SEEN_TO_WITHIN_MS)
    await recordLogin(orm).execute({ id, client, now: now.toISOString() })
  if (device.removed)
    throw new Refused({ code: (await isBarred(orm, device.person)) ? "person_removed" : "device_removed" })
  return { person: device.person, device: id, bot: device.bot ?? undefined }
}
