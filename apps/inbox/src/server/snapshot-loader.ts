import { type Account, coalesce, type ReceivedMessage, type SentMessage } from "@crosstalk/client"
import { Refused } from "@crosstalk/protocol"
import { explain, termsOf } from "@crosstalk/text"
import type { ReceiptView, Snapshot } from "../view.ts"
import { messageView } from "./message-view.ts"
import { OverlapTotals } from "./overlap-totals.ts"

const MESSAGES_PER_PAGE = 200

/** Loads everything that the page shows, and marks nothing as read. */
export class SnapshotLoader {
  readonly #account: Account
  readonly #overlaps: OverlapTotals
  #last: Snapshot
  #depth = MESSAGES_PER_PAGE
  #newest = 0
  #signs = ""

  constructor(account: Account) {
    this.#account = account
    this.#overlaps = new OverlapTotals(account)
    this.#last = {
      overlaps: [],
      me: { handle: account.handle, name: account.name, sessions: [] },
      ...{ loaded: false, messages: [], more: false, receipts: [], peers: [], rooms: [], attention: this.#attention() },
    }
  }

  readonly look = coalesce(async (): Promise<Snapshot> => {
    try {
      this.#last = await this.#fresh()
      return this.#last
    } catch (error) {
      if (!(error instanceof Refused)) throw error
      return { ...this.#last, away: explain(error) }
    }
  })

  deepen(): void {
    this.#depth += MESSAGES_PER_PAGE
  }

  async #fresh(): Promise<Snapshot> {
    const account = this.#account
    const rooms = await account.rooms.list()
    const [peers, { handle, name, sessions }, sent, open, unread, arrived] = await Promise.all([
      account.peers.list(),
      account.peers.me(),
      account.messages.receipts(),
      account.messages.open(),
      account.messages.count(),
      account.messages.history(false, undefined, this.#newest).next(),
    ])
    // The messages are the costly part, so they are read again only on a sign of change.
    const signs = JSON.stringify([
      [this.#depth, unread, rooms, sent.messages[0]?.id],
      sent.messages.filter(({ recipients }) => recipients.some(({ status }) => status === "unsent")).length,
      peers.map((peer) => peer.handle).sort(),
      open.map(({ message, item }) => [message.id, item]),
    ])
    const { messages, more } = arrived.done && signs === this.#signs ? this.#last : await this.#mail(open)
    this.#signs = signs
    return {
      ...{
        me: { handle, name, sessions },
        loaded: true,
        messages,
        more,
        peers,
        receipts: sent.messages.map(receiptView),
      },
      overlaps: this.#overlaps.latest(),
      rooms: rooms.map((room) => ({ ...room, terms: termsOf(room) })),
      attention: this.#attention(),
    }
  }

  async #mail(open: ReceivedMessage[]): Promise<Pick<Snapshot, "messages" | "more">> {
    const account = this.#account
    const { messages: recent, next, offline } = await account.messages.latest(this.#depth + 1)
    const unread = await account.messages.unreadSince((recent.at(-1)?.position ?? 1) - 1)
    const messages = new Map([...open, ...recent].map((received) => [received.message.id, received]))
    // Messages that were loaded offline are reloaded at the next poll.
    this.#newest = offline ? 0 : (recent[0]?.position ?? 0)
    return {
      messages: [...messages].map(([id, received]) => messageView(this.#account, received, unread.has(id))),
      more: recent.length > this.#depth || next !== undefined,
    }
  }

  #attention(): Snapshot["attention"] {
    const { muted, focusUntil, quiet } = this.#account.attention.view()
    return { muted, focusUntil, quiet }
  }
}

function receiptView(sent: SentMessage): ReceiptView {
  return {
    ...sent,
    recipients: sent.recipients.map((each) => ({ ...each, reason: each.reason && explain(each.reason) })),
  }
}
