import { hasDevice, type PersonLog, type PublicKey, Refused } from "@crosstalk/protocol"
import { eq } from "drizzle-orm"
import type { Orm } from "../database/database.ts"
import { devices } from "../database/schema.ts"
import { isBarred, personOf } from "./logs.ts"

/** The log of the person whom this recovery key can bring back. */
export async function ownerOf(orm: Orm, key: PublicKey): Promise<PersonLog> {
  const [row] = await orm.select({ person: devices.person }).from(devices).where(eq(devices.id, key))
  const log = row && (await personOf(orm, row.person))
  if (!log?.state.devices.get(key)?.recovery) throw new Refused({ code: "phrase_unknown" })
  if (await isBarred(orm, log.id)) throw new Refused({ code: "person_removed" })
  if (!hasDevice(log.state, key)) throw new Refused({ code: "phrase_ended" })
  return log
}
