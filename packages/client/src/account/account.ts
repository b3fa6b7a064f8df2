import { EventEmitter } from "node:events"
import type { PersonId } from "@crosstalk/protocol"
import type { Status } from "../attending/relay-session.ts"
import { RelaySession } from "../attending/relay-session.ts"
import type { Overview } from "../attending/status.ts"
import { overviewOf } from "../attending/status.ts"
import type { ServedPackage } from "../base/installer.ts"
import type { News } from "../base/news.ts"
import { ConnectionChecks } from "../doctor/checks.ts"
import type { Workspace } from "../git/workspace.ts"
import { Overlaps } from "../overlap/overlaps.ts"
import { visiblePlace } from "../presence/place.ts"
import type { Profile } from "../presence/profile.ts"
import type { AccountOptions, Parts } from "./assemble.ts"
import { assemble } from "./assemble.ts"
import { prune } from "./prune.ts"
import type { Verbs } from "./verbs.ts"
import { verbsOn } from "./verbs.ts"

interface AccountEvents {
  /** A line for the human. `aboutQueued`: it concerns mail that a result said would go out. */
  news: [news: News, aboutQueued?: boolean]
  up: []
  down: []
  /** Time has passed, or logs or rules have changed, so a hold may have ended. */
  recheck: []
  approvalsChanged: []
}

/** One person on one relay. It connects when a verb needs the relay, and stays connected after `attend`. */
export class Account extends EventEmitter<AccountEvents> {
  readonly messages: Verbs["messages"]
  readonly peers: Verbs["peers"]
  readonly rooms: Verbs["rooms"]
  readonly bots: Verbs["bots"]
  readonly attention: Verbs["attention"]
  readonly devices: Verbs["devices"]
  readonly approvals: Verbs["approvals"]
  readonly admin: Verbs["admin"]
  readonly overlaps: Overlaps
  readonly id: PersonId
  readonly home: string
  readonly workspace: Workspace
  readonly profile: Profile
  readonly #parts: Parts

  /** Reads the home folder, and throws the reason if it holds no identity. */
  static open(options: AccountOptions): Account {
    return new Account(assemble(options))
  }

  constructor(parts: Parts) {
    super()
    const verbs = verbsOn(parts)
    this.messages = verbs.messages
    this.peers = verbs.peers
    this.rooms = verbs.rooms
    this.bots = verbs.bots
    this.attention = verbs.attention
    this.devices = verbs.devices
    this.approvals = verbs.approvals
    this.admin = verbs.admin
    this.overlaps = new Overlaps(parts)
    this.id = parts.membership.person
    this.home = parts.home
    this.workspace = parts.workspace
    this.profile = parts.profile
    this.#parts = parts

    parts.events.on("news", (news) => this.emit("news", news)).on("synced", () => this.emit("recheck"))
    parts.events.on("synced", () => this.overlaps.afterSync())
    parts.outbox.on("news", (news) => this.emit("news", news, true))
    parts.connection
      .on("up", () => this.emit("up"))
      .on("down", () => this.emit("down"))
      .on("tick", () => this.emit("recheck"))
      .on("event", ({ event }) => event === "approvals_changed" && this.emit("approvalsChanged"))
  }

  get handle(): string {
    return this.peers.handleOf(this.id)
  }

  get name(): string {
    return this.#parts.contacts.me.state.name
  }

  get relay(): string {
    return this.#parts.membership.relay
  }

  /** A command in a terminal has none. */
  get session(): RelaySession | undefined {
    return this.#parts.session
  }

  /** The relay's time, by which everything expires. */
  now(): Date {
    return this.#parts.contacts.relayTime()
  }

  /** Syncs with the relay, for a caller that then reads only local state. */
  async refresh(): Promise<void> {
    await this.#parts.connection.connect()
  }

  servedPackage(): Promise<ServedPackage> {
    return this.#parts.connection.connect()
  }

  /** A summary of what is waiting. With `dial` false, it opens no new connection. */
  overview(dial: boolean): Promise<Overview> {
    return overviewOf(this.#parts, dial)
  }

  /** Whether the repository that it works in is kept from peers. */
  async isHidden(): Promise<boolean> {
    return (await visiblePlace(this.#parts)).hidden
  }

  checkConnection(): ConnectionChecks {
    return new ConnectionChecks(this.#parts)
  }

  /** Makes this account an agent session, which stays connected and is offered mail. */
  attend(status: () => Status): RelaySession {
    const session = new RelaySession(this.#parts, status)
    this.#parts.session = session
    this.stayConnected()
    return session
  }

  /** Deletes expired files from the home folder, at most once a day. Call it in the background. Never throws. */
  prune(): Promise<void> {
    return prune(this.#parts)
  }

  stayConnected(): void {
    this.#parts.connection.keepUp()
  }

  close(): Promise<void> {
    return this.#parts.connection.close()
  }
}
