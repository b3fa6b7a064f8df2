import { EventEmitter } from "node:events"
import { Uplink } from "./connection/uplink.ts"
import { AwayLog } from "./home/away.ts"
import { ContactFiles } from "./home/contact-files.ts"
import { type Membership, readDevice } from "./home/device.ts"
import { ReadIds } from "./home/read-ids.ts"
import { Trust } from "./home/trust.ts"
import { Contacts } from "./identity/contacts.ts"
import { Inbox } from "./mail/inbox.ts"
import { Outbox } from "./mail/outbox.ts"
import { PresenceKeys } from "./presence/presence-keys.ts"
import { Session, type Status } from "./presence/session.ts"
import { Workspace } from "./presence/workspace.ts"

export interface ClientOptions {
  home: string
  /** Where the person or their agent is working. */
  folder: string
  patienceMs?: number
}

/** One person's side of one relay. The verbs are functions over it. `news` is a line for the human. */
export class Client extends EventEmitter<{ news: [string] }> {
  readonly home: string
  readonly membership: Membership
  readonly uplink: Uplink
  readonly files: ContactFiles
  readonly contacts: Contacts
  readonly presenceKeys: PresenceKeys
  readonly inbox: Inbox
  readonly outbox: Outbox
  readonly workspace: Workspace
  readonly trust: Trust
  readonly away: AwayLog
  /** A command in a terminal has none. */
  session: Session | undefined

  /** Reads the home folder and dials nothing. */
  constructor({ home, folder, patienceMs }: ClientOptions) {
    super()
    const { keys, membership } = readDevice(home)
    this.home = home
    this.membership = membership
    this.uplink = new Uplink(membership, keys.signing, patienceMs)
    this.files = new ContactFiles(home)
    this.contacts = new Contacts(membership.person, keys, this.files, this.uplink)
    this.presenceKeys = new PresenceKeys(this.contacts, this.uplink)
    this.inbox = new Inbox(this.uplink, this.contacts, new ReadIds(home))
    this.outbox = new Outbox(home, this.uplink, this.contacts)
    this.workspace = new Workspace(folder)
    this.trust = new Trust(home)
    this.away = new AwayLog(home)

    // What cannot be sent yet stays queued, and a failed sync is repeated on the next connection or hint.
    const flush = (): Promise<void> => this.outbox.flush().catch(() => {})
    this.contacts.afterSync.push(() => this.presenceKeys.share())
    this.uplink.setUp.push(this.contacts.sync, flush)
    this.uplink.on("tick", flush)
    this.uplink.on("event", ({ event }) => {
      if (event === "contacts_changed") this.contacts.sync().catch(() => {})
    })
    this.contacts.on("news", (line) => this.emit("news", line))
    this.outbox.on("news", (line) => this.emit("news", line))
  }

  get handle(): string {
    return this.contacts.handleOf(this.membership.person)
  }

  /** Makes this client an agent session, which stays connected and is offered mail. */
  attend(name: string | undefined, status: () => Status): Session {
    this.session = new Session(this, name, status)
    this.uplink.keepUp()
    return this.session
  }

  close(): Promise<void> {
    return this.uplink.close()
  }
}
