import { randomBytes } from "node:crypto"
import { Connection } from "@crosstalk/client"
import { randomId } from "@crosstalk/protocol"
import type { Member } from "./crowd.ts"

/** All that the relay sees of a session, on the client's own connection code, and none of the work that follows an offer. */
export async function bareSession({ client }: Member, wakeable: boolean): Promise<Connection> {
  const { contacts, membership, presenceKeys } = client
  const [id, name] = [randomId(), randomBytes(16).toString("base64url")]
  const card = await presenceKeys.sealCard({ session: id, name: id })
  const held = contacts.held()
  const status = { state: "idle" as const, wakeable, headless: false, hidden: false, overBudget: [] }
  const connection = new Connection(() => membership, contacts.device.signing)
  connection.setUp.push(
    () => connection.request("contacts", held),
    () => connection.request("session.report", { id, name, card, ...status }),
  )
  connection.keepUp()
  await connection.connect()
  return connection
}
