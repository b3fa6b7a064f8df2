import type { Account, ReceivedMessage, RelaySession } from "@crosstalk/client"
import { logged } from "@crosstalk/client"
import { type Activity, type DeliveryId, isDue, randomId, SECOND_MS } from "@crosstalk/protocol"
import type { WakePath, Waker } from "../host.ts"
import type { Timing } from "../timing.ts"
import type { Journal } from "../turn/journal.ts"
import { activityOf } from "../turn/state.ts"
import { gistOf, TurnRules } from "../turn/turn.ts"
import { within } from "../within.ts"
import type { Budgets } from "./budgets.ts"
import { noticeText, waitingLine } from "./notice.ts"
import { type Offered, type Pending, PendingNotices } from "./pending.ts"
import type { StandInQueue } from "./stand-in-queue.ts"
import { WakeTrace } from "./trace.ts"

/** `with_prompt` is attached to a human's prompt, so it does not turn the guard on or count against a budget. */
type Occasion = "with_prompt" | "wake" | "mid_turn"

interface Notice {
  text: string
  mail: Offered[]
  as: Occasion
}

export interface AnnouncerParts {
  account: Account
  session: RelaySession
  journal: Journal
  waker: Waker
  budgets: Budgets
  standIn: StandInQueue
  timing: Timing
}

/** Decides when this session is told of mail, and tells it at most a few times. */
export class Announcer {
  wakeable: boolean
  readonly #parts: AnnouncerParts
  readonly #pending: PendingNotices
  /** Mail that this session ignored and gave back to the relay. */
  readonly #passed = new Set<DeliveryId>()
  /** The wake in progress. No other starts until a turn begins or this one times out. */
  #waking: { ids: Set<DeliveryId>; delivered: boolean; timer: NodeJS.Timeout } | undefined
  #next: NodeJS.Timeout | undefined
  #paused = 0
  /** The human has been told that the last wake could not be started. */
  #wakeFailed = false

  constructor(parts: AnnouncerParts) {
    const { account, session, waker, timing } = parts
    this.#parts = parts
    this.wakeable = waker.ready
    this.#pending = new PendingNotices(timing.repeatNoticeMs)
    session.on("offered", (messages, more) => this.#offered(messages, more))
    session.on("retracted", (ids) => this.forget(ids))
    session.on("reset", () => this.#pending.suspendAll())
    // Checks held mail again, since a hold can expire or the rules can change.
    const lookAgain = async (): Promise<void> => {
      parts.budgets.refresh()
      this.wakeIfDue()
    }
    account.on("recheck", lookAgain)
  }

  /** For mail that has been read, or has gone to another session. */
  forget(ids: DeliveryId[]): void {
    this.#pending.remove(ids)
    for (const id of ids) this.#waking?.ids.delete(id)
    if (this.#waking?.ids.size !== 0) return
    this.#stopWaking()
    this.wakeIfDue()
  }

  /** No wake starts while a hook is being answered, since the hook's result can carry the notice. */
  async duringHook<Value>(answer: () => Promise<Value>): Promise<Value> {
    this.#paused += 1
    this.#stopWaking()
    try {
      return await answer()
    } finally {
      this.#paused -= 1
      this.wakeIfDue()
    }
  }

  /** The notice for a human's prompt. It names all that is unread, however often that was announced before. */
  async withPrompt(): Promise<string | undefined> {
    const passed = this.#passed.size > 0 ? await within(SECOND_MS, this.#stillUnread()) : undefined
    const unread = new Map([...(passed ?? []), ...this.#pending.all()].map((mail) => [mail.delivery, mail]))
    const notice = this.#compose([...unread.values()], "with_prompt")
    if (notice) this.#delivered(notice, "turn")
    return notice?.text
  }

  /** Announces what is due. `text` is set if the hook's result must carry the notice. */
  inHook(as: "wake" | "mid_turn"): { text?: string } | undefined {
    const { waker } = this.#parts
    const notice = this.#compose(this.#pending.untold(as === "wake", Date.now()), as)
    if (!notice) return undefined
    if (waker.carriesAll) waker.wake(notice.text, (path) => this.#delivered(notice, path))
    else this.#delivered(notice, "turn")
    return waker.carriesAll ? {} : { text: notice.text }
  }

  wakeIfDue(): void {
    const { journal, session, standIn, timing } = this.#parts
    standIn.startNext()
    if (this.#paused > 0 || this.#waking || !this.wakeable || journal.state.state !== "idle") return
    const notice = this.#compose(this.#pending.untold(true, Date.now()), "wake")
    const ignored = this.#pending.takeIgnored(Date.now())
    for (const id of ignored) this.#passed.add(id)
    if (ignored.length > 0) session.pass(ignored).catch(logged(this.#parts.account.home, "pass on ignored mail"))
    if (notice) this.#wake(notice)
    else if (this.#pending.awaitsRead) this.#lookAgainIn(timing.repeatNoticeMs / 4)
  }

  /** A line for the human about mail that waits for the session to rest. With `once`, it is not given again. */
  waitingLine(once: boolean): string | undefined {
    const waiting = this.#waiting()
    if (waiting.every(({ mentioned }) => mentioned)) return undefined
    if (once) for (const entry of waiting) entry.mentioned = true
    return waitingLine(waiting)
  }

  /** Checks for due mail again, as when the stand-in has passed an ask back to the session. */
  look(): void {
    this.wakeIfDue()
    if (this.waitingLine(false)) this.#parts.waker.nudge()
  }

  close(): void {
    this.#paused += 1
    this.#stopWaking()
    clearTimeout(this.#next)
  }

  #offered(messages: ReceivedMessage[], more: boolean): void {
    const { account, timing } = this.#parts
    for (const received of messages) {
      const { standing, partial, item, message } = received
      // An item that was withdrawn before it was read needs no notice, and neither does its withdrawal.
      if (message.outcome === "withdraw" && message.replyTo && !account.messages.hasReadMessage(message.replyTo))
        this.#pending.removeMessage(message.replyTo)
      else if (
        standing !== "removed_device" &&
        !(partial && standing === "stranger") &&
        (item?.state ?? "open") === "open"
      )
        this.#pending.offer(this.#describe(received))
    }
    if (more) this.#lookAgainIn(timing.gatherMs)
    else this.look()
  }

  #describe(received: ReceivedMessage): Offered {
    const { delivery, standing, from, room, message } = received
    return {
      ...gistOf(this.#parts.account, received),
      ...{ delivery, kind: message.kind, roomAddress: room, from: standing === "self" ? "your own sessions" : from },
    }
  }

  /** The relay tells a session nothing more of mail that it has given back. */
  async #stillUnread(): Promise<Offered[]> {
    const unread: Offered[] = []
    for await (const received of this.#parts.account.messages.unread(false))
      if (this.#passed.has(received.delivery)) unread.push(this.#describe(received))
    this.#passed.clear()
    for (const { delivery } of unread) this.#passed.add(delivery)
    return unread
  }

  #waiting(): Pending[] {
    const { journal, account, standIn } = this.#parts
    const untold = this.#pending.untold(false, Date.now())
    if (untold.length === 0) return []
    const rules = new TurnRules(journal.state, account)
    return untold.filter(
      (mail) => rules.guards(mail) && rules.landing(mail) === "when_idle" && !standIn.takes(mail, rules),
    )
  }

  #wake(notice: Notice): void {
    const { account, waker, timing } = this.#parts
    if (!waker.carriesAll) {
      const timer = setTimeout(() => this.#giveUpWaking(), timing.wakeMs)
      this.#waking = { ids: new Set(notice.mail.map(({ delivery }) => delivery)), delivered: false, timer }
    }
    try {
      waker.wake(notice.text, (path) => {
        if (this.#waking) this.#waking.delivered = true
        this.#delivered(notice, path)
      })
      this.#wakeFailed = false
    } catch (cause) {
      // The wake then times out, as one that no hook collected does.
      const line = "Mail could not wake this session, and lands with your next prompt."
      if (!this.#wakeFailed) account.emit("news", { line, cause: cause as Error })
      this.#wakeFailed = true
    }
  }

  /** A notice that no hook collected shows that this session cannot be woken, so mail should try another. */
  #giveUpWaking(): void {
    const waking = this.#waking
    this.#stopWaking()
    if (!waking?.delivered) {
      this.wakeable = false
      this.#parts.session.publish()
    }
    this.wakeIfDue()
  }

  #stopWaking(): void {
    this.#parts.waker.recall()
    clearTimeout(this.#waking?.timer)
    this.#waking = undefined
  }

  #compose(offered: Offered[], as: Occasion): Notice | undefined {
    if (offered.length === 0) return undefined
    const { journal, account, budgets, standIn } = this.#parts
    const rules = new TurnRules(journal.state, account)
    const doing = activityOf(journal.state)
    const activity: Activity = {
      ...doing,
      state: as === "mid_turn" ? "busy" : "idle",
      ownWork: doing.ownWork && as !== "with_prompt",
    }
    // A human's prompt also announces an ask that the stand-in has no budget left for.
    const isStandIns = (mail: Offered): boolean =>
      as === "with_prompt" ? standIn.isAnswering(mail, rules) : standIn.takes(mail, rules)
    const due = this.#current(offered).filter((mail) => isDue(rules.landing(mail, activity)) && !isStandIns(mail))
    let mail = this.#unread(as === "with_prompt" ? due : budgets.affordable(due))
    // Mail that does not turn the guard on starts the session's own work, so other
    // mail joins only if it may interrupt that.
    if (as === "wake" && mail.some((each) => !rules.guards(each)))
      mail = mail.filter((each) => !rules.guards(each) || isDue(rules.landing(each, { ...activity, ownWork: true })))
    return mail.length > 0 ? { mail, as, text: noticeText(mail, as === "mid_turn", randomId()) } : undefined
  }

  /** Drops mail from former peers, and lapsed invitations. Also updates whether each sender is a stranger. */
  #current(offered: Offered[]): Offered[] {
    const { account } = this.#parts
    return offered.flatMap((mail) => {
      const standing = account.peers.standingOf(mail.sender, mail.room)
      const lapsed =
        mail.kind === "invitation" &&
        !account.rooms.pending().some(({ invitedBy }) => invitedBy === account.peers.handleOf(mail.sender))
      if (!lapsed && standing !== "former_peer") return { ...mail, stranger: standing === "stranger" }
      this.#pending.remove([mail.delivery])
      this.#retireInvitations([mail])
      return []
    })
  }

  /** Another process on this machine may have read it a moment ago. */
  #unread(offered: Offered[]): Offered[] {
    const read = new Set(
      offered.map(({ delivery }) => delivery).filter((id) => this.#parts.account.messages.hasRead(id)),
    )
    this.#pending.remove([...read])
    return offered.filter(({ delivery }) => !read.has(delivery))
  }

  /** An invitation is announced once, and there is nothing in it to read. */
  #retireInvitations(mail: Offered[]): void {
    const ids = mail.filter(({ kind }) => kind === "invitation").map(({ delivery }) => delivery)
    this.#pending.remove(ids)
    if (ids.length > 0) this.#parts.account.messages.markRead(ids)
  }

  #delivered({ mail, as }: Notice, path: WakePath): void {
    const { account, journal, session, budgets, timing } = this.#parts
    const ids = mail.map(({ delivery }) => delivery)
    const rules = new TurnRules(journal.state, account)
    journal.record({ type: "announced", as, mail: mail.map((each) => rules.words(each)) })
    this.#pending.announce(mail, Date.now())
    account.messages.markNoticed(ids)
    new WakeTrace(account.home).note(ids, path)
    this.#retireInvitations(mail)
    if (as !== "with_prompt") budgets.spend(mail)
    session.publish()
    this.#lookAgainIn(timing.repeatNoticeMs / 4)
  }

  #lookAgainIn(ms: number): void {
    clearTimeout(this.#next)
    this.#next = setTimeout(() => this.wakeIfDue(), ms).unref()
  }
}
