import {
  type Account,
  type AccountFolder,
  Accounts,
  checkSendRules,
  type ReceivedMessage,
  type RelaySession,
  type Status,
  tryWrite,
} from "@crosstalk/client"
import { checkoutOf } from "@crosstalk/client/checkouts"
import type { Settings } from "@crosstalk/client/settings"
import { type DeliveryId, MAX_REPORTED_IDS } from "@crosstalk/protocol"
import { serveAsApprover } from "./approver.ts"
import { Desktop } from "./desktop.ts"
import type { Host, Waker } from "./host.ts"
import { Announcer } from "./notices/announcer.ts"
import { Budgets } from "./notices/budgets.ts"
import { StandInQueue } from "./notices/stand-in-queue.ts"
import { watchForOutage } from "./outage.ts"
import { OverlapWatch } from "./overlap-watch.ts"
import { keepStatusLine } from "./status-line.ts"
import type { Timing } from "./timing.ts"
import { type Journal, sweepRunFolders } from "./turn/journal.ts"
import { activityOf } from "./turn/state.ts"
import { agentOf, gistOf, recordShown, TurnRules } from "./turn/turn.ts"

/** The parts of a session that need an identity: its connection, its notices and its stand-in. */
export class Joined {
  readonly account: Account
  readonly session: RelaySession
  readonly budgets: Budgets
  readonly announcer: Announcer
  readonly desktop: Desktop
  readonly overlaps: OverlapWatch
  readonly #journal: Journal
  readonly #host: Host
  readonly #waker: Waker
  readonly #standIn: StandInQueue
  readonly #statusCache: ReturnType<typeof keepStatusLine>
  readonly #stopWatching: () => void
  readonly #pruning: NodeJS.Timeout

  /** Throws the reason if there is no identity to use. */
  constructor(settings: Settings, chosen: AccountFolder, host: Host, journal: Journal, timing: Timing) {
    const { home, folder, searchPath } = settings
    checkSendRules(settings.session)
    const accounts = new Accounts(home)
    const account = accounts.open(chosen, {
      folder,
      session: settings.session,
      patienceMs: timing.patienceMs,
      ...agentOf([journal]),
    })
    this.account = account
    tryWrite(home, "sweep the folders of ended sessions", () => sweepRunFolders(home))
    this.#journal = journal
    this.#host = host
    const waker = host.waker((wakeable) => this.#wakeableIs(wakeable))
    this.#waker = waker
    const budgets = new Budgets(account)
    this.budgets = budgets
    const session = account.attend(() => this.#status())
    this.session = session
    const standIn = new StandInQueue({
      ...{ account, session, host, budgets, timeLimitMs: timing.standInMs },
      rules: () => this.rules(),
      mixesAccounts: () =>
        !!journal.state.crossed || (accounts.all().length > 1 && !checkoutOf(account.workspace.folder)),
      onPassed: () => this.announcer.look(),
    })
    this.#standIn = standIn
    this.announcer = new Announcer({ account, session, journal, waker, budgets, standIn, timing })
    this.overlaps = new OverlapWatch(account, timing.overlapRestMs)
    this.desktop = new Desktop(home, searchPath)
    this.desktop.follow(account, session, (received) => standIn.takes(gistOf(account, received), this.rules()))
    this.#statusCache = keepStatusLine(account)
    this.#stopWatching = watchForOutage(account, timing.outageMs)
    this.#pruning = setInterval(() => account.prune(), timing.pruneMs).unref()
    serveAsApprover(account, host)
    account.on("news", () => journal.state.state === "idle" && waker.nudge())
  }

  /** A session stays on its account. While it is in another's repository, its peers see the folder that it began in. */
  workIn(folder: string): void {
    const { workspace } = this.account
    const other = workspace.otherAccountAt(folder)
    // The folder that it leaves may have been bound elsewhere meanwhile.
    this.noteCrossing([workspace.folder, folder])
    workspace.folder = other ? workspace.start : folder
    if (!other) return
    const advice = "It sends nothing from there: start a session in that folder."
    this.account.emit("news", `This session has moved into ${folder}, which is on your account ${other}. ${advice}`)
  }

  /** `checkouts` are those that the session works on. */
  noteCrossing(checkouts: string[]): void {
    if (checkouts.some(this.account.workspace.otherAccountAt))
      this.#journal.record({ type: "changed", to: { crossed: true } })
  }

  rules(): TurnRules {
    return new TurnRules(this.#journal.state, this.account)
  }

  /** Trust is given and taken back in a terminal, at any moment. */
  syncTrust(): void {
    const { speakers, askers } = this.#journal.state
    if (speakers.length + askers.length > 0)
      this.#journal.record({ type: "trusted", levels: Object.fromEntries(this.account.attention.trustLevels()) })
  }

  /** Gives a predicate for the mail that a plain read leaves out now. */
  keptOut(): (received: ReceivedMessage) => boolean {
    const rules = this.rules()
    return (received) => {
      const gist = gistOf(this.account, received)
      return rules.keepsOut(gist) || this.#standIn.isAnswering(gist, rules)
    }
  }

  /** Call it before the messages' words can reach the model. */
  showing(messages: ReceivedMessage[]): void {
    recordShown(this.#journal, this.account, messages)
  }

  wasRead(ids: DeliveryId[]): void {
    this.announcer.forget(ids)
    this.refreshStatusLine()
  }

  refreshStatusLine(): void {
    this.#statusCache.refresh()
  }

  #wakeableIs(wakeable: boolean): void {
    if (this.announcer.wakeable === wakeable) return
    this.announcer.wakeable = wakeable
    this.changed()
  }

  /** After a change to what the session is doing. */
  changed(): void {
    this.session.publish().then(() => this.announcer.wakeIfDue())
  }

  /** The connection stays open, for calls that are under way. */
  stop(): Promise<void> {
    this.#stopWatching()
    clearInterval(this.#pruning)
    this.#statusCache.close()
    this.announcer.close()
    this.overlaps.close()
    this.#waker.close()
    return this.#standIn.close()
  }

  #status(): Status {
    // Every change of role is reported, and before any mail is offered.
    this.#journal.record({ type: "changed", to: { hasRole: !!this.account.profile.role } })
    const turn = this.#journal.state
    const { state, ...work } = activityOf(turn)
    const levels = [...this.account.attention.trustLevels()].slice(0, MAX_REPORTED_IDS)
    const unguarded = levels.filter(([, level]) => level === "act").map(([person]) => person)
    return {
      state,
      host: this.#host.name,
      wakeable: this.announcer.wakeable,
      headless: this.#host.headless,
      promptedAt: turn.promptedAt,
      overBudget: this.budgets.overBudget,
      intake: { ...work, unguarded, ...this.#standIn.report(levels.map(([person]) => person)) },
    }
  }
}
