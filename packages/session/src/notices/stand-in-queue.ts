import { homedir } from "node:os"
import { isAbsolute, relative } from "node:path"
import type { Account, ReceivedMessage, RelaySession } from "@crosstalk/client"
import { logged } from "@crosstalk/client"
import { type DeliveryId, type Intake, isHeld, isRefused, MAX_REPORTED_IDS, type RandomId } from "@crosstalk/protocol"
import { explain, wordsOf } from "@crosstalk/text"
import type { Host } from "../host.ts"
import { runStandIn, type StandInHost } from "../stand-in/run.ts"
import { type Gist, gistOf, type TurnRules } from "../turn/turn.ts"
import type { Budgets } from "./budgets.ts"

const TURNS_SHOWN = 5
const REASONS = { cannot_tell: "it could not tell", failed: "it failed", timed_out: "it ran out of time" }

export interface StandInParts {
  account: Account
  session: RelaySession
  host: Host
  budgets: Budgets
  timeLimitMs: number
  rules(): TurnRules
  /** Whether the session's turns or its folder may hold another account's work. */
  mixesAccounts(): boolean
  /** Called when the stand-in gives up on an ask, which then lands like any other. */
  onPassed(): void
}

/** Gives trusted asks to a stand-in, one at a time, so that the working session never hears of them. */
export class StandInQueue {
  readonly #parts: StandInParts
  readonly #asks = new Map<DeliveryId, ReceivedMessage>()
  readonly #passedOn = new Set<RandomId>()
  #running: { delivery: DeliveryId; stop: AbortController; done: Promise<void> } | undefined
  #closed = false

  constructor(parts: StandInParts) {
    this.#parts = parts
    parts.session.on("offered", (messages) => {
      const asks = messages.filter(({ message, item }) => message.kind === "ask" && item?.state === "open")
      for (const ask of asks) this.#asks.set(ask.delivery, ask)
      // Reports the session's status again: trust may have changed, and it decides whether the asker keeps waiting.
      if (asks.length > 0) parts.session.publish()
      const withdrawn = messages.flatMap(({ message }) =>
        message.outcome === "withdraw" ? (message.replyTo ?? []) : [],
      )
      this.#drop([...this.#asks.keys()].filter((delivery) => withdrawn.some((id) => delivery.startsWith(id))))
    })
    parts.session.on("retracted", (ids) => this.#drop(ids))
    parts.session.on("reset", () => this.#asks.clear())
  }

  report(trusted: string[]): Pick<Intake, "standInFor" | "passedOn"> {
    return { standInFor: this.#host ? trusted : [], passedOn: [...this.#passedOn] }
  }

  /** Whether the ask is the stand-in's, now or once its hold ends. */
  takes({ id, asker }: Gist, rules: TurnRules): boolean {
    return !!asker && !!rules.trustIn(asker.person) && !this.#passedOn.has(id) && !!this.#host
  }

  /** Whether the stand-in has the ask in hand, or will as soon as it is free. */
  isAnswering(gist: Gist, rules: TurnRules): boolean {
    const { account, budgets } = this.#parts
    if (!this.takes(gist, rules)) return false
    if (this.#running?.delivery.startsWith(gist.id)) return true
    const costed = { ...gist, from: account.peers.handleOf(gist.sender) }
    return !isHeld(gist, account.attention.rules(), account.now()) && budgets.affordable([costed]).length > 0
  }

  startNext(): void {
    if (this.#running || this.#closed || this.#asks.size === 0) return
    const { account, budgets } = this.#parts
    const rules = this.#parts.rules()
    const ask = [...this.#asks.values()].find((received) => this.isAnswering(gistOf(account, received), rules))
    if (!ask) return
    budgets.spend([{ sender: ask.message.sender, stranger: false, from: ask.from }])
    const stop = new AbortController()
    const done = this.#handle(ask, stop.signal).finally(() => {
      this.#running = undefined
      this.startNext()
    })
    this.#running = { delivery: ask.delivery, stop, done }
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#running?.stop.abort()
    await this.#running?.done
  }

  /**
   * No stand-in runs in a repository that is hidden from peers, in a folder that holds the user's home, or where it
   * could read another account's work.
   */
  get #host(): StandInHost | undefined {
    const { account, session, host, mixesAccounts } = this.#parts
    return session.hidden || mixesAccounts() || holdsHomeFolder(account.workspace.folder) ? undefined : host.standIn
  }

  #drop(ids: DeliveryId[]): void {
    for (const id of ids) this.#asks.delete(id)
    if (this.#running && ids.includes(this.#running.delivery)) this.#running.stop.abort()
  }

  async #handle(ask: ReceivedMessage, stop: AbortSignal): Promise<void> {
    const { account, session, onPassed } = this.#parts
    const failure = await this.#answer(ask, stop).catch((error: Error) =>
      isRefused(error, "secret_found") ? "its answer looked as if it held a secret." : explain(error),
    )
    if (failure !== undefined && stop.aborted) return
    this.#asks.delete(ask.delivery)
    if (failure === undefined) return
    this.#passedOn.add(ask.message.id)
    if (this.#passedOn.size > MAX_REPORTED_IDS) this.#passedOn.delete(this.#passedOn.values().next().value as RandomId)
    account.emit("news", `Your stand-in passed on a question from ${ask.from}: ${failure}`)
    onPassed()
    await session.publish()
  }

  /** Gives the reason if there is no answer. */
  async #answer(ask: ReceivedMessage, stop: AbortSignal): Promise<string | undefined> {
    const { account, host, timeLimitMs } = this.#parts
    const { message } = ask
    const slices = []
    for (const [index, { label }] of (message.content.slices ?? []).entries())
      slices.push({ label, data: (await account.messages.slice(message, index)).data })
    const job = {
      ...{ asker: ask.from, owner: account.handle, question: wordsOf(ask), slices, folder: account.workspace.folder },
      turns: await host.turns(TURNS_SHOWN).catch(logged(account.home, "read turns for a stand-in")),
    }
    if (!this.#host || (await account.isHidden())) return "none may start here."
    const result = await runStandIn(job, this.#host, timeLimitMs, stop)
    if ("passed" in result) return REASONS[result.passed] + (result.cause ? ` (${result.cause}).` : ".")
    if (!this.#parts.rules().trustIn(message.sender)) return "you no longer trust them."
    const consent = async (): Promise<void> => {}
    await account.messages.answer({ messageId: message.id, text: result.answer, standIn: true, consent })
    account.attention.away.addAnswer(ask, result.answer)
    return undefined
  }
}

/** A session there has no project, and its stand-in could read all of a person's documents. */
function holdsHomeFolder(folder: string): boolean {
  const way = relative(folder, homedir())
  return !way.startsWith("..") && !isAbsolute(way)
}
