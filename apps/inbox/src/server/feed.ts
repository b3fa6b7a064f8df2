import { type Account, coalesce, type HistoryFollower, logged, type Peer } from "@crosstalk/client"
import { explain, showLeftUnread, termsOf } from "@crosstalk/text"
import type { Summary } from "../view.ts"
import { SharedFiles } from "./shared-files.ts"

/** Keeps one account's mail and people current, and says when they change. It marks nothing as read. */
export class Feed {
  readonly follower: HistoryFollower
  readonly changed: () => void
  readonly #account: Account
  readonly #sharedFiles: SharedFiles
  #people: { peers: Peer[]; me: Peer } | undefined

  constructor(account: Account, changed: () => void) {
    this.#account = account
    this.changed = changed
    this.#sharedFiles = new SharedFiles(account, changed)
    this.follower = account.messages.follow().on("mail", changed).on("presence", this.#loadPeople)
    account.stayConnected()
  }

  async summary(): Promise<Summary> {
    const { handle, name, messages, rooms, attention } = this.#account
    const { problem, copied, left } = this.follower
    const { muted, focusUntil, quiet, trusted } = attention.view()
    return {
      ...(await messages.conversations.counts()),
      me: { handle, name, sessions: this.#people?.me.sessions ?? [] },
      away: problem && explain(problem),
      copied,
      leftUnread: showLeftUnread(left),
      peers: this.#people?.peers,
      // A look before the first connection would find nothing, and put off the next one.
      overlaps: this.#people ? this.#sharedFiles.latest() : [],
      rooms: rooms.known().map((room) => ({ ...room, terms: termsOf(room) })),
      attention: { muted, focusUntil, quiet, trusted },
    }
  }

  readonly #loadPeople = coalesce(async (): Promise<void> => {
    const { peers, home } = this.#account
    const loaded = await peers.list().catch(logged(home, "list peers"))
    if (!loaded) return
    this.#people = loaded
    this.changed()
  })
}
