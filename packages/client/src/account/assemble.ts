import { EventEmitter } from "node:events"
import type { RelaySession } from "../attending/relay-session.ts"
import type { News } from "../base/news.ts"
import type { SessionSettings } from "../base/settings.ts"
import type { OnTransfer } from "../connection/connection.ts"
import { Connection } from "../connection/connection.ts"
import { Restores } from "../devices/restores.ts"
import { tellOfUpgrade } from "../devices/upgrade.ts"
import { checkoutOf } from "../git/checkouts.ts"
import { Workspace } from "../git/workspace.ts"
import { AttentionRules } from "../identity/attention-rules.ts"
import { Contacts } from "../identity/contacts.ts"
import { PresenceKeys } from "../identity/presence-keys.ts"
import { Trust } from "../identity/trust.ts"
import { Inbox } from "../messages/inbox.ts"
import { LocalHistory } from "../messages/local-history.ts"
import { NewerMail } from "../messages/newer-mail.ts"
import { Outbox } from "../messages/outbox.ts"
import type { Agent, MessageParts } from "../messages/parts.ts"
import { forgetUnsent } from "../messages/unsend.ts"
import { forgetQueued } from "../presence/forgetting.ts"
import { claimEmail } from "../presence/own-emails.ts"
import { Profile } from "../presence/profile.ts"
import { leaveReplacedRooms } from "../rooms/continuation.ts"
import { signRemovals } from "../rooms/removals.ts"
import { logFailure, logged, tryWrite } from "../store/client-log.ts"
import { SessionNames } from "../store/contact-files.ts"
import type { Membership } from "../store/device.ts"
import { readDevice } from "../store/device.ts"
import { GitAnswers } from "../store/git-answers.ts"
import { ReadIds } from "../store/read-ids.ts"

export interface AccountOptions extends Agent {
  home: string
  /** Where the person or their agent is working. */
  folder: string
  session?: SessionSettings
  otherAccountAt?: Workspace["otherAccountAt"]
  /** How long the relay has to answer. */
  patienceMs?: number
  onTransfer?: OnTransfer
  /** Connects without syncing, so that no news is consumed unseen. Only counts are then reliable. */
  countOnly?: boolean
}

/** All of an account's parts, wired together. Only `Account` and tests see them. */
export interface Parts extends MessageParts {
  session: RelaySession | undefined
  /** `news` is a line for the human. `synced`: logs and attention rules have been brought up to date. */
  readonly events: EventEmitter<{ news: [News]; synced: [] }>
}

/** Reads the home folder, and does not connect. */
export function assemble(options: AccountOptions): Parts {
  const { home, folder, session, otherAccountAt, patienceMs, onTransfer, countOnly, ...agent } = options
  const { keys, membership: joined } = readDevice(home)
  let membership = joined
  const events: Parts["events"] = new EventEmitter()
  const tell = (news: News): void => void events.emit("news", news)

  /** A home that has since been retired, damaged or given to someone else changes nothing for a running account. */
  const currentMembership = (): Membership => {
    try {
      const stored = readDevice(home).membership
      if (stored.person === membership.person) membership = stored
    } catch (error) {
      logFailure(home, "reread the identity", error)
    }
    return membership
  }
  // What cannot be sent yet stays queued, and a failed sync is repeated on the next connection or hint.
  const flush = (): Promise<void> => parts.outbox.flush().catch(logged(home, "send queued mail"))
  const catchUp = async (): Promise<void> => {
    await contacts.sync()
    // A command outside any repository commits nothing.
    if (parts.session || checkoutOf(parts.workspace.folder))
      await claimEmail(parts).catch(logged(home, "claim a commit address"))
    await flush()
  }
  /** Whoever needs them meets any failure again. */
  const unwrapKeys = async (): Promise<unknown> => contacts.mailKeys()
  const afterSync = async (): Promise<void> => {
    await forgetUnsent(parts).catch(logged(home, "delete unsent mail"))
    // Not awaited: a flush may need the next sync.
    if (await restores.afterSync(currentMembership)) flush()
    await parts.attention.adopt()
    await parts.attention.handBack().catch(logged(home, "hand back attention rules"))
    await parts.presenceKeys.share()
    await signRemovals(parts)
    await forgetQueued(parts).catch(logged(home, "have a repository forgotten"))
    await leaveReplacedRooms(parts).catch(logged(home, "leave a replaced room"))
    tryWrite(home, "update trust files", () => parts.trust.tieDown())
    await parts.session?.report()
    events.emit("synced")
  }

  const connection = new Connection({
    ...{ membership: currentMembership, patienceMs, onTransfer },
    async logIn(socket) {
      // Most verbs need the mail keys, and this process is idle while the relay checks its proof.
      if (!countOnly) setImmediate(() => unwrapKeys().catch(() => {}))
      await restores.logIn(socket)
      if (!countOnly) tellOfUpgrade(home, await socket.hello, tell)
    },
    setUp: countOnly ? undefined : catchUp,
  })
  const contacts = new Contacts(home, membership.person, keys, connection, afterSync)
  const inbox = new Inbox(connection, contacts, new ReadIds(home), new NewerMail(home))
  const parts: Parts = {
    ...{ home, agent, events, tell, connection, contacts, session: undefined },
    get membership() {
      return membership
    },
    profile: new Profile(session),
    workspace: new Workspace(folder, otherAccountAt, new GitAnswers(home)),
    sessionNames: new SessionNames(home),
    attention: new AttentionRules(home, contacts, connection),
    presenceKeys: new PresenceKeys(contacts, connection, () => parts.attention.current.emails),
    trust: new Trust(home, contacts),
    inbox,
    history: new LocalHistory(home, connection, contacts, inbox),
    outbox: new Outbox(home, connection, contacts),
  }
  const restores: Restores = new Restores(parts)
  connection.on("tick", flush).on("dialFailed", logged(home, "connect"))
  connection.on("event", ({ event }) => {
    if (event === "contacts_changed") contacts.sync().catch(logged(home, "sync contacts"))
  })
  contacts.on("news", tell)
  return parts
}
