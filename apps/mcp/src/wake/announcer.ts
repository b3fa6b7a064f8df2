import type { Client, Letter, Session } from "@crosstalk/client"
import { type DeliveryId, type PersonId, randomId, type SessionState } from "@crosstalk/protocol"
import type { Turn } from "../host/turn.ts"
import type { Timing } from "../timing.ts"
import { Gate } from "./gate.ts"
import { type Entry, Ledger } from "./ledger.ts"
import { noticeText } from "./notice.ts"
import { WakeTrace } from "./trace.ts"
import type { WakePath, Waker } from "./wakers.ts"

interface Notice {
  text: string
  entries: Entry[]
  senders: PersonId[]
  /** It rides on a human's own prompt, and counts against no budget. */
  free: boolean
}

/** Decides when this session is told of mail, and tells it at most a few times. */
export class Announcer {
  readonly gate: Gate
  readonly #client: Client
  readonly #session: Session
  readonly #turn: Turn
  readonly #waker: Waker
  readonly #timing: Timing
  readonly #ledger: Ledger
  /** A wake that is under way. No second one starts until a turn does, or this gives up. */
  #waking: { ids: Set<DeliveryId>; delivered: boolean; timer: NodeJS.Timeout } | undefined
  #next: NodeJS.Timeout | undefined
  #paused = 0

  constructor(client: Client, session: Session, turn: Turn, waker: Waker, timing: Timing) {
    this.#client = client
    this.#session = session
    this.#turn = turn
    this.#waker = waker
    this.#timing = timing
    this.gate = new Gate(client)
    this.#ledger = new Ledger(timing.repeatNoticeMs)
    session.on("offered", (letters, more) => this.#offered(letters, more))
    session.on("retracted", (ids) => this.forget(ids))
    session.on("reset", () => this.#ledger.suspendAll())
    // Holds end with time, and with a change of rules.
    const lookAgain = async (): Promise<void> => {
      this.gate.refresh()
      this.wakeIfDue()
    }
    client.uplink.on("tick", lookAgain)
    client.contacts.afterSync.push(lookAgain)
  }

  /** For mail that has been read, or has gone to another session. */
  forget(ids: DeliveryId[]): void {
    this.#ledger.remove(ids)
    for (const id of ids) this.#waking?.ids.delete(id)
    if (this.#waking?.ids.size !== 0) return
    this.#stopWaking()
    this.wakeIfDue()
  }

  /** While a hook is being answered its result is the way in, so no wake may start. */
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

  /** Announces what is due to a session in `state`. `context` is the text, if a hook's result must carry it. */
  announce(state: SessionState, free: boolean): { context?: string; senders: PersonId[] } | undefined {
    const notice = this.#compose(state, free)
    if (!notice) return undefined
    if (!this.#waker.carriesAll) {
      this.#delivered(notice, "turn")
      return { context: notice.text, senders: notice.senders }
    }
    this.#waker.wake(notice.text, (path) => this.#delivered(notice, path))
    return { senders: notice.senders }
  }

  wakeIfDue(): void {
    if (this.#paused > 0 || this.#waking || this.#turn.state !== "idle" || !this.#turn.wakeable) return
    const notice = this.#compose("idle")
    const ignored = this.#ledger.takeIgnored(Date.now())
    if (ignored.length > 0) this.#session.pass(ignored).catch(() => {})
    if (notice) this.#wake(notice)
    else if (this.#ledger.awaitsRead) this.#lookAgainIn(this.#timing.repeatNoticeMs / 4)
  }

  close(): void {
    this.#paused += 1
    this.#stopWaking()
    clearTimeout(this.#next)
  }

  #offered(letters: Letter[], more: boolean): void {
    for (const {
      delivery: id,
      from,
      intent,
      room: roomAddress,
      standing,
      partial,
      movedBy,
      item,
      message,
    } of letters) {
      const { sender, kind, outcome, replyTo } = message
      // An item that is over before it was read is no news, and neither is its withdrawal.
      if (outcome === "withdraw" && replyTo && !this.#client.inbox.hasReadMessage(replyTo))
        this.#ledger.removeMessage(replyTo)
      else if (
        standing !== "removed_device" &&
        !(partial && standing === "stranger") &&
        (item?.state ?? "open") === "open"
      ) {
        this.#ledger.offer({
          id,
          from: standing === "self" ? "your own sessions" : from,
          intent,
          sender,
          movedBy,
          kind,
          roomAddress,
          room: message.room?.id,
        })
      }
    }
    if (more) this.#lookAgainIn(this.#timing.gatherMs)
    else this.wakeIfDue()
  }

  #wake(notice: Notice): void {
    const onDelivered = (path: WakePath): void => {
      if (this.#waking) this.#waking.delivered = true
      this.#turn.wokenBy(notice.senders)
      this.#delivered(notice, path)
    }
    if (!this.#waker.carriesAll) {
      const timer = setTimeout(() => this.#giveUpWaking(), this.#timing.wakeMs)
      this.#waking = { ids: new Set(notice.entries.map(({ id }) => id)), delivered: false, timer }
    }
    this.#waker.wake(notice.text, onDelivered)
  }

  /** A notice that no hook collected shows that this session cannot be woken, so mail should try another. */
  #giveUpWaking(): void {
    const waking = this.#waking
    this.#stopWaking()
    if (!waking?.delivered) {
      this.#turn.wakeable = false
      this.#session.publish()
    }
    this.wakeIfDue()
  }

  #stopWaking(): void {
    this.#waker.recall()
    clearTimeout(this.#waking?.timer)
    this.#waking = undefined
  }

  #compose(state: SessionState, free = false): Notice | undefined {
    const { allowed: entries, moot } = this.gate.sort(this.#ledger.untold(state === "idle", Date.now()), state, free)
    this.#ledger.remove(moot.map(({ id }) => id))
    this.#retireInvitations(moot)
    if (entries.length === 0) return undefined
    const nonce = randomId()
    const senders = [...new Set(entries.flatMap(({ movedBy }) => movedBy))]
    this.#turn.expect(nonce, senders)
    return { entries, senders, free, text: noticeText(entries, state !== "idle", nonce) }
  }

  /** An invitation is announced once, and there is nothing in it to read. */
  #retireInvitations(entries: Entry[]): void {
    const ids = entries.filter(({ kind }) => kind === "invitation").map(({ id }) => id)
    this.#ledger.remove(ids)
    if (ids.length > 0) this.#client.inbox.consume(ids)
  }

  #delivered({ entries, free }: Notice, path: WakePath): void {
    const ids = entries.map(({ id }) => id)
    this.#ledger.announce(entries, Date.now())
    this.#client.inbox.noticed(ids)
    new WakeTrace(this.#client.home).note(ids, path)
    this.#retireInvitations(entries)
    if (!free) this.gate.spend(entries)
    this.#session.publish()
    this.#lookAgainIn(this.#timing.repeatNoticeMs / 4)
  }

  #lookAgainIn(ms: number): void {
    clearTimeout(this.#next)
    this.#next = setTimeout(() => this.wakeIfDue(), ms).unref()
  }
}
