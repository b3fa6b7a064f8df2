import { Account, hasJoined, joinByLink } from "@crosstalk/client"
import { linkThisDevice } from "@crosstalk/client/codes"
import { assemble, type Parts } from "@crosstalk/client/parts"
import { isRefused, parseLink, Refused } from "@crosstalk/protocol"
import { scratchFolder } from "../../support/scratch.ts"

export const yes = async (): Promise<void> => {}

/** For `catch`. A step is often one that its actor may not take. But no log may be beyond repair, and the relay may not fail. */
export function expected(error: unknown): Refused {
  const fault = isRefused(error, "log_forked", "bad_log_entry", "stale_head", "relay_unavailable", "damaged_file")
  if (fault || !(error instanceof Refused)) throw error
  return error
}

/** One home folder. Each use of it is a connection of its own, as a command's is. */
export class Device {
  readonly handle: string
  readonly name: string
  readonly home = scratchFolder("home")
  /** It takes no turn before this step. */
  awayUntil = 0

  constructor(handle: string, name: string) {
    this.handle = handle
    this.name = name
  }

  async use<Value>(work: (account: Account, parts: Parts) => Promise<Value>): Promise<Value> {
    const parts = assemble({ home: this.home, folder: this.home })
    const account = new Account(parts)
    try {
      return await work(account, parts)
    } finally {
      await account.close()
    }
  }
}

export class Team {
  readonly devices: Device[] = []
  #linked = 0

  get handles(): string[] {
    return [...new Set(this.devices.map(({ handle }) => handle))]
  }

  async admit(link: string): Promise<Device> {
    const device = new Device(`person${this.handles.length}`, "first")
    const joining = joinByLink(device.home, parseLink(link), {
      consent: yes,
      name: async () => device.handle,
      withAccount: (work) => device.use(work),
    })
    await joining.finally(() => hasJoined(device.home) && this.devices.push(device))
    return device
  }

  async link(owner: Device): Promise<Device> {
    const device = new Device(owner.handle, `extra${++this.#linked}`)
    await owner.use(async (account) => {
      let joining: Promise<void> | undefined
      await account.devices.offerLink(async ({ slot, words }) => {
        joining = linkThisDevice(device.home, account.relay, `${slot}-${words}`, device.name)
      })
      await joining
    })
    await device.use((account) => account.refresh())
    this.devices.push(device)
    return device
  }
}
