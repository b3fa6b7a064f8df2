import {
  attentionOf,
  type Client,
  coalesce,
  listPeers,
  listRooms,
  openItems,
  peerOf,
  type ReceivedMessage,
  receipts,
} from "@crosstalk/client"
import { Refused } from "@crosstalk/protocol"
import { termsOf } from "@crosstalk/text"
import type { Snapshot } from "../view.ts"
import { messageView } from "./message-view.ts"

const LETTERS_A_STEP = 200

/** Looks at everything that the page shows, and consumes nothing. */
export class SnapshotLoader {
  readonly #client: Client
  #last: Snapshot
  #depth = LETTERS_A_STEP
  #newest = 0
  #signs = ""

  constructor(client: Client) {
    this.#client = client
    this.#last = {
      me: { handle: client.handle, name: client.contacts.me.state.name, sessions: [] },
      ...{ loaded: false, messages: [], more: false, receipts: [], peers: [], rooms: [], attention: this.#attention() },
    }
  }

  readonly look = coalesce(async (): Promise<Snapshot> => {
    try {
      this.#last = await this.#fresh()
      return this.#last
    } catch (error) {
      if (!(error instanceof Refused)) throw error
      return { ...this.#last, away: error.message }
    }
  })

  deepen(): void {
    this.#depth += LETTERS_A_STEP
  }

  async #fresh(): Promise<Snapshot> {
    const client = this.#client
    const rooms = await listRooms(client)
    const [peers, { handle, name, sessions }, sent, open, unread, arrived] = await Promise.all([
      listPeers(client),
      peerOf(client, client.contacts.me),
      receipts(client),
      openItems(client),
      client.inbox.count(),
      client.inbox.history(false, undefined, this.#newest).next(),
    ])
    // The messages are the costly part, so they are read again only on a sign that it has changed.
    const signs = JSON.stringify([
      [this.#depth, unread, rooms, sent.messages[0]?.id],
      peers.map((peer) => peer.handle).sort(),
      open.map(({ message, item }) => [message.id, item]),
    ])
    const { messages, more } = arrived.done && signs === this.#signs ? this.#last : await this.#mail(open)
    this.#signs = signs
    return {
      ...{ me: { handle, name, sessions }, loaded: true, messages, more, peers, receipts: sent.messages },
      rooms: rooms.map((room) => ({ ...room, terms: termsOf(room) })),
      attention: this.#attention(),
    }
  }

  async #mail(open: ReceivedMessage[]): Promise<Pick<Snapshot, "messages" | "more">> {
    const { inbox, history } = this.#client
    const { messages: recent, next } = await history.find({ limit: this.#depth + 1 })
    const unread = await inbox.unreadMessages((recent.at(-1)?.position ?? 1) - 1)
    const messages = new Map([...open, ...recent].map((received) => [received.message.id, received]))
    this.#newest = recent[0]?.position ?? 0
    return {
      messages: [...messages].map(([id, received]) => messageView(this.#client, received, unread.has(id))),
      more: recent.length > this.#depth || next !== undefined,
    }
  }

  #attention(): Snapshot["attention"] {
    const { muted, focusUntil, quiet } = attentionOf(this.#client)
    return { muted, focusUntil, quiet }
  }
}
