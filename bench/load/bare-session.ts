import { randomBytes } from "node:crypto"
import { Uplink } from "@crosstalk/client"
import { randomId } from "@crosstalk/protocol"
import type { Member } from "./crowd.ts"

/** All that the relay sees of a session, on the client's own connection code, and none of the work that follows an offer. */
export async function bareSession({ client }: Member, wakeable: boolean): Promise<Uplink> {
  const { contacts, membership, presenceKeys } = client
  const [id, name] = [randomId(), randomBytes(16).toString("base64url")]
  const card = await presenceKeys.sealCard({ session: id, name: id })
  const held = contacts.held()
  const status = { state: "idle" as const, wakeable, headless: false, hidden: false, overBudget: [] }
  const uplink = new Uplink(() => membership, contacts.device.signing)
  uplink.setUp.push(
    () => uplink.request("contacts", held),
    () => uplink.request("session.report", { id, name, card, ...status }),
  )
  uplink.keepUp()
  await uplink.connect()
  return uplink
}
