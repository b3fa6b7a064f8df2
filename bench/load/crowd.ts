import { Account, joinRelay } from "@crosstalk/client"
import { assemble, type Parts } from "@crosstalk/client/parts"
import { parseLink } from "@crosstalk/protocol"
import { Machine, type RelayProcess, stop } from "@crosstalk/test/machine"
import type { DatabaseName, Lab } from "../lab.ts"

export interface Member {
  machine: Machine
  /** Not connected. It holds their keys and verified logs. */
  parts: Parts
}

/** A relay process and people who have really joined it, each paired with the one before and the one after. */
export class Crowd {
  readonly database: DatabaseName
  readonly members: Member[] = []
  relay: RelayProcess
  readonly #lab: Lab
  readonly #host: Machine

  private constructor(lab: Lab, database: DatabaseName, host: Machine, relay: RelayProcess) {
    this.#lab = lab
    this.database = database
    this.#host = host
    this.relay = relay
  }

  static async gather(lab: Lab, database: DatabaseName, size: number): Promise<Crowd> {
    const host = new Machine()
    // Here, every connection comes from one address.
    host.env = { ...host.env, ...(await lab.relayEnv(database)), CROSSTALK_GUESTS_PER_ADDRESS: "1000000" }
    const crowd = new Crowd(lab, database, host, await host.relay())
    for (let link = crowd.relay.link; crowd.members.length < size; ) {
      const machine = new Machine()
      await joinRelay(machine.home, parseLink(link), async () => `person${crowd.members.length}`)
      const member = { machine, parts: assemble({ home: machine.home, folder: machine.cwd }) }
      crowd.members.push(member)
      link = (await asMember(member, (account) => account.peers.invite())).link
    }
    return crowd
  }

  get pids(): number[] {
    return [this.relay.process.pid as number, ...this.#lab.databasePids(this.database)]
  }

  member(index: number): Member {
    const member = this.members[index]
    if (!member) throw new Error(`The crowd has no member ${index}.`)
    return member
  }

  async restartRelay(): Promise<void> {
    await stop(this.relay.process, "SIGTERM")
    this.relay = await this.#host.relay({ CROSSTALK_PORT: new URL(this.relay.url).port })
  }

  disperse(): Promise<void> {
    return stop(this.relay.process)
  }
}

/** As a command would: it reads the home folder, works, and closes. */
export async function asMember<Value>(
  { machine }: Member,
  work: (account: Account, parts: Parts) => Promise<Value>,
): Promise<Value> {
  const parts = assemble({ home: machine.home, folder: machine.cwd })
  const account = new Account(parts)
  try {
    return await work(account, parts)
  } finally {
    await account.close()
  }
}
