import { once } from "node:events"
import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { type Machine, type Session, stop } from "../support/machine.ts"
import { type Called, idIn } from "../support/mcp.ts"
import type { History } from "./checker.ts"

/** A message's id, then its text: on one line in a catch-up, and under a heading otherwise. */
const SHOWN = /\bid=(\w+)(?:(?!\bid=)[\s\S])*?(\w+) counts (\d+)/g

/** One person's `crosstalk mcp` process, which is started again whenever it is killed. */
export class Participant {
  readonly handle: string
  readonly #machine: Machine
  readonly #history: History
  #session: Promise<Session>
  #sent = 0

  constructor(handle: string, machine: Machine, history: History) {
    this.handle = handle
    this.#machine = machine
    this.#history = history
    this.#session = machine.session()
  }

  get hasQueuedMail(): boolean {
    const outbox = join(this.#machine.home, "outbox")
    return existsSync(outbox) && readdirSync(outbox).some((name) => name.endsWith(".json"))
  }

  /** Throws a refusal: no fault excuses one. */
  async send(to: string): Promise<"stored" | "queued" | "unanswered"> {
    const number = ++this.#sent
    const answer = await this.call("send", { to, text: `${this.handle} counts ${number}` })
    if (!answer) return "unanswered"
    const status = /^(stored|queued) /.exec(answer.text)?.[1]
    if (answer.isError || !status) throw new Error(`${this.handle} was refused: ${answer.text}`)
    this.#history.accepted.push({ id: idIn(answer.text), from: this.handle, to, number })
    return status as "stored" | "queued"
  }

  /** Gives whether the relay said that nothing waits. `all` takes what a killed session's lease still holds. */
  async read(): Promise<boolean> {
    const answer = await this.call("read", { all: true })
    if (!answer || answer.isError) return false
    for (const [, id = "", from = "", number] of answer.text.matchAll(SHOWN))
      this.#history.read.push({ id, from, to: this.handle, number: Number(number) })
    return answer.text.startsWith("No new messages.")
  }

  /** Gives nothing if the process was killed before it answered. */
  async call(tool: string, input: Record<string, unknown> = {}): Promise<Called | undefined> {
    const session = await this.#session
    return session.call(tool, input).catch((error) => {
      if (session.process.signalCode === "SIGKILL") return undefined
      throw error
    })
  }

  async freeze(ms: number): Promise<void> {
    const { process } = await this.#session
    process.kill("SIGSTOP")
    await pause(ms)
    process.kill("SIGCONT")
  }

  async kill(): Promise<void> {
    this.#session = this.#session.then(async ({ process, client }) => {
      // What it wrote before it died still counts as shown, so its output is read to the end.
      await Promise.all([once(process, "close"), stop(process)])
      await client.close()
      return this.#machine.session()
    })
    await this.#session
  }
}
