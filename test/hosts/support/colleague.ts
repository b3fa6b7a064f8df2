import { afterAll, beforeAll, expect } from "vitest"
import { Machine, type Session, stopAll } from "../../support/machine.ts"
import { idIn } from "../../support/mcp.ts"
import { PATIENCE_MS, type Seat } from "./workplace.ts"

/** Some hosts escape the tags around it. */
export const NOTICE = /1 message from paul \(1 \w+\)\. Call crosstalk_read/

/** Paul, who runs the file's relay, and writes from a session with no host. */
export class Colleague {
  readonly machine = new Machine()
  #session: Session | undefined

  constructor() {
    beforeAll(async () => {
      await this.machine.join((await this.machine.relay({ CROSSTALK_SENDS_PER_MINUTE: "0" })).link, "Paul")
      this.#session = await this.machine.session()
    })
    afterAll(stopAll)
  }

  async use(tool: string, input?: Record<string, unknown>): Promise<string> {
    return (await this.#session?.use(tool, input)) ?? ""
  }

  /** Waits until the session's line in `peers` matches. */
  async sees(address: string, line: RegExp): Promise<void> {
    const lineOf = async () => (await this.use("peers")).split("\n").find((each) => each.includes(`${address}: `))
    await expect.poll(lineOf, { timeout: PATIENCE_MS, interval: 50 }).toMatch(line)
  }

  /** And that it can be woken. */
  seesState(address: string, state: string): Promise<void> {
    return this.sees(address, new RegExp(`: ${state} in \\S+ on main \\[`))
  }

  async wakes(seat: Seat, to: string, text: string): Promise<void> {
    await this.use("send", { to, text })
    expect(await seat.hears()).toMatch(NOTICE)
    expect(JSON.stringify(seat.turns)).not.toContain(text)
    seat.calls("read")
    expect(await seat.hears()).toContain(text)
  }

  /** In a turn whose model is being asked. */
  async interrupts(seat: Seat, to: string, text: string): Promise<void> {
    const message_id = idIn(await this.use("send", { to, text, intent: "blocking" }))
    const nextStep = (): Promise<string> => {
      seat.runs("ls -a")
      return seat.hears()
    }
    // The relay's offer races the next step, so the notice may come with a later one.
    await expect.poll(nextStep, { timeout: PATIENCE_MS }).toContain("Call crosstalk_read before your next step")
    seat.calls("read", { message_id })
    expect(await seat.hears()).toContain(text)
  }
}
