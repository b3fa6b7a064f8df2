import type { Envelope, PersonId, RandomId, SessionName } from "@crosstalk/protocol"
import type { PresenceParts } from "../presence/parts.ts"
import type { Inbox } from "./inbox.ts"
import type { LocalHistory } from "./local-history.ts"
import type { Outbox } from "./outbox.ts"

/** What sending needs to know of the agent on whose behalf it is done. */
export interface Agent {
  /** The people on whose word the agent is acting. Mail to its person's own sessions carries them. */
  triggeredBy?(): PersonId[]
  /** Told of each message before it is submitted, so that no answer can come first. */
  onSending?(envelope: Envelope, toOwnSession: boolean): void
}

/** Adds mail, in and out. */
export interface MessageParts extends PresenceParts {
  readonly inbox: Inbox
  readonly history: LocalHistory
  readonly outbox: Outbox
  readonly agent: Agent
  /** A command in a terminal has none. */
  readonly session: { id: RandomId; name: SessionName } | undefined
}
