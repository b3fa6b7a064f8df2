import { randomBytes } from "node:crypto"
import { randomId } from "@crosstalk/protocol"
import { Connection } from "../../packages/client/src/connection/connection.ts"
import type { Member } from "./crowd.ts"

/** All that the relay sees of a session, on the client's own connection code, and none of the work that follows an offer. */
export async function bareSession({ parts }: Member, wakeable: boolean): Promise<Connection> {
  const { contacts, membership, presenceKeys } = parts
  const [id, name] = [randomId(), randomBytes(16).toString("base64url")]
  const card = await presenceKeys.sealCard({ session: id, name: id })
  const held = contacts.held()
  const status = { state: "idle" as const, wakeable, headless: false, hidden: false, overBudget: [] }
  const connection: Connection = new Connection({
    membership: () => membership,
    logIn: (socket) => socket.login(contacts.device.signing),
    async setUp() {
      await connection.request("contacts", held)
      await connection.request("session.report", { id, name, card, ...status })
    },
  })
  connection.keepUp()
  await connection.connect()
  return connection
}
