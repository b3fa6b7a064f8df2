import { join } from "node:path"
import { type Database, openDatabase } from "@crosstalk/relay"
import { afterAll, beforeAll } from "vitest"
import { CHECKOUT, Machine } from "../support/machine.ts"
import { Person } from "../support/person.ts"
import { readyDatabase, TestRelay } from "../support/relay.ts"

export interface Teams {
  /** Kim's machine, on Ana's relay alone. */
  kim: Machine
  /** Kim on that first relay, for opening sessions in this process. */
  kims: Person
  ana: Person
  bo: Person
  relays: Record<"acme" | "beta", TestRelay>
}

/** Gives a function that starts two relays: Ana runs the first team's, and Bo the second's. */
export function twoTeams(): () => Promise<Teams> {
  let databases: Database[] = []
  beforeAll(async () => {
    const open = () => openDatabase({ dataDir: readyDatabase().CROSSTALK_DATA_DIR }, join(CHECKOUT, "migrations"))
    databases = await Promise.all([open(), open()])
  })
  afterAll(() => Promise.all(databases.map((database) => database.close())))

  return async () => {
    const [acme, beta] = databases.map((database) => new TestRelay(database, {}))
    for (const relay of [acme, beta]) await relay.empty().then(() => relay.open())
    const { ana, kim: kims } = await acme.paired("ana", "kim")
    const kim = new Machine()
    kim.env.CROSSTALK_HOME = kims.home
    return { kim, kims, ana, bo: await Person.join(beta.adminLink, "bo"), relays: { acme, beta } }
  }
}

/** All that a peer is shown of Kim's sessions: the live ones as "name repo", then the closed ones. */
export async function seenBy(peer: Person): Promise<string[]> {
  await peer.parts.connection.connect().then(peer.parts.contacts.sync)
  const [{ sessions, recentSessions }] = await peer.peers()
  return [
    ...sessions.map(({ name, repo }) => `${name} ${repo}`),
    ...recentSessions.map((name) => `${name} closed`),
  ].sort()
}
