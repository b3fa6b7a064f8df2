import { EventEmitter } from "node:events"
import type { Envelope, PersonId } from "@crosstalk/protocol"
import { RelaySession, type Status } from "./attending/relay-session.ts"
import type { SessionSettings } from "./base/settings.ts"
import { Connection } from "./connection/connection.ts"
import { recoverAfterRestore } from "./devices/recovery.ts"
import { type Place, Workspace } from "./git/workspace.ts"
import { AttentionRules } from "./identity/attention-rules.ts"
import { hiddenAs } from "./identity/blind.ts"
import { Contacts } from "./identity/contacts.ts"
import { PresenceKeys } from "./identity/presence-keys.ts"
import { Trust } from "./identity/trust.ts"
import { Inbox } from "./messages/inbox.ts"
import { LocalHistory } from "./messages/local-history.ts"
import { Outbox } from "./messages/outbox.ts"
import { Profile } from "./presence/profile.ts"
import { signRemovals } from "./rooms/removals.ts"
import { AwayLog } from "./store/away.ts"
import { SessionNames } from "./store/contact-files.ts"
import { type Membership, readDevice } from "./store/device.ts"
import { NoticeLog } from "./store/notice-log.ts"
import { ReadIds } from "./store/read-ids.ts"

export interface ClientOptions {
  home: string
  /** Where the person or their agent is working. */
  folder: string
  session?: SessionSettings
  patienceMs?: number
  /** The people on whose word the agent is acting. Mail to its person's own sessions carries them. */
  triggeredBy?(): PersonId[]
  /** Told of each message before it is submitted, so that no answer can come first. */
  onSending?(envelope: Envelope, toOwnSession: boolean): void
}

/** One person's side of one relay. The verbs are functions over it. `news` is a line for the human. */
export class Client extends EventEmitter<{ news: [string] }> {
  readonly home: string
  membership: Membership
  readonly connection: Connection
  readonly sessionNames: SessionNames
  readonly attention: AttentionRules
  readonly noticeLog: NoticeLog
  readonly contacts: Contacts
  readonly presenceKeys: PresenceKeys
  readonly inbox: Inbox
  readonly history: LocalHistory
  readonly outbox: Outbox
  readonly workspace: Workspace
  readonly profile: Profile
  readonly trust: Trust
  readonly away: AwayLog
  readonly agent: Pick<ClientOptions, "triggeredBy" | "onSending">
  /** A command in a terminal has none. */
  session: RelaySession | undefined

  /** Reads the home folder and dials nothing. */
  constructor({ home, folder, session, patienceMs, ...agent }: ClientOptions) {
    super()
    this.agent = agent
    const { keys, membership } = readDevice(home)
    this.home = home
    this.profile = new Profile(session)
    this.membership = membership
    this.connection = new Connection(() => this.#currentMembership(), keys.signing, patienceMs)
    this.sessionNames = new SessionNames(home)
    this.contacts = new Contacts(home, membership.person, keys, this.connection)
    this.attention = new AttentionRules(home, this.contacts, this.connection)
    this.noticeLog = new NoticeLog(home)
    this.presenceKeys = new PresenceKeys(this.contacts, this.connection)
    this.inbox = new Inbox(this.connection, this.contacts, new ReadIds(home))
    this.history = new LocalHistory(home, this.connection, this.contacts, this.inbox)
    this.outbox = new Outbox(home, this.connection, this.contacts)
    this.workspace = new Workspace(folder)
    this.trust = new Trust(home, this.contacts)
    this.away = new AwayLog(home)

    // What cannot be sent yet stays queued, and a failed sync is repeated on the next connection or hint.
    const flush = (): Promise<void> => this.outbox.flush().catch(() => {})
    this.contacts.afterSync.push(
      () => this.attention.adopt(),
      () => this.presenceKeys.share(),
      () => signRemovals(this),
      async () => this.trust.tieDown(),
    )
    this.connection.setUp.push((hello) => recoverAfterRestore(this, hello), this.contacts.sync, flush)
    this.connection.on("tick", flush)
    this.connection.on("event", ({ event }) => {
      if (event === "contacts_changed") this.contacts.sync().catch(() => {})
    })
    this.contacts.on("news", (line) => this.emit("news", line))
    this.outbox.on("news", (line) => this.emit("news", line))
  }

  get handle(): string {
    return this.contacts.handleOf(this.membership.person)
  }

  /** The relay's time, by which everything expires. */
  now(): Date {
    return this.contacts.relayTime()
  }

  /** Where we are working, as far as others may know. */
  async visiblePlace(folder?: string): Promise<Place & { hidden: boolean }> {
    const place = await this.workspace.place(folder)
    const { hidden } = this.attention.current
    const names = hidden.length > 0 && place.repo ? hiddenAs((await this.presenceKeys.own()).salt, place.repo) : []
    const isHidden = names.some((name) => hidden.includes(name))
    return isHidden ? { hidden: true } : { ...place, hidden: false }
  }

  /** Makes this client an agent session, which stays connected and is offered mail. */
  attend(status: () => Status): RelaySession {
    this.session = new RelaySession(this, status)
    this.inbox.reader = this.session.id
    this.connection.keepUp()
    return this.session
  }

  close(): Promise<void> {
    return this.connection.close()
  }

  /** A home that has since been retired, damaged or given to someone else changes nothing for a running client. */
  #currentMembership(): Membership {
    try {
      const { membership } = readDevice(this.home)
      if (membership.person === this.membership.person) this.membership = membership
    } catch {
      // The last one that was read stands.
    }
    return this.membership
  }
}
