/** What passes between the server and the page. No key of the account is in it. */
import type {
  AttentionView,
  BundledCommit,
  Counts,
  Peer,
  ReceivedMessage,
  RoomView,
  SentMessage,
} from "@crosstalk/client"
import type { Content, Intent, Item, Kind, Outcome, Slice } from "@crosstalk/protocol"

/** A value after a trip through JSON. */
export type Json<Value> = Value extends Date
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Json<Value[Key]> }
    : Value

/** A thread, and a message in it to start at. */
export interface Target {
  key: string
  at?: string
}

export interface DecisionLink extends Target {
  by?: string
  text: string
}

/** What kind of message it is, and how it stands. */
export interface Marks {
  kind: Kind
  intent: Intent
  outcome?: Outcome
  state?: Item["state"]
  taker?: string
  standing?: ReceivedMessage["standing"]
  standIn?: boolean
  waitsOn?: "me" | "them"
  isAnswer?: boolean
  queued?: boolean
  replacedBy?: DecisionLink
}

export interface MessageView extends Marks, Pick<Content, "text" | "origin" | "toSession" | "fromAgent" | "decision"> {
  id: string
  from: string
  to: string
  /** A decision that is known only from DECISIONS.md may have no time. */
  at?: string
  /** Set if it waited in an outbox. */
  arrivedAt?: string
  outgoing?: boolean
  unread?: boolean
  partial?: boolean
  fromLeaver?: boolean
  /** From a session of ours, in a turn that someone else started. */
  relayed?: boolean
  /** `crosstalk take` can build its code. */
  takeable?: boolean
  /** What this person may do with it now. */
  outcomes: Outcome[]
  replaces?: DecisionLink
  handoff?: Pick<NonNullable<Content["handoff"]>, "done" | "left" | "files">
  slices: Omit<Slice, "key" | "hash">[]
}

export interface Row extends Target {
  /** The other side: a handle, several, a room, or `me`. */
  party: string
  /** Who wrote the preview. */
  from: string
  outgoing?: boolean
  /** Both are Markdown, unless `literal` names one. */
  title: string
  preview: string
  literal?: { title?: boolean; preview?: boolean }
  time?: string
  count: number
  unread?: boolean
  attached?: boolean
  marks: Marks
  /** The searched words, as this message spells them. */
  matches?: string[]
}

export interface List {
  sections: { name: SectionName; rows: Row[] }[]
  more: boolean
  /** Why DECISIONS.md is left out. */
  note?: string
}

export type SectionName = "queued" | "me" | "them" | "recent" | "mail" | "filed"

export interface Thread {
  party: string
  /** With no name, it goes by the text of its first message. */
  name?: string
  opening: string
  anchor: string
  /** Oldest first, with `earlier` and `later` more on each side. */
  messages: MessageView[]
  earlier: number
  later: number
  /** Its asks and handoffs that wait on this person, shown or not. */
  items: MessageView[]
  /** What a reply follows. Undefined if nobody could get one. */
  replyTo?: string
  unread: number
  /** The position of its newest message. */
  upTo: number
}

export interface Summary extends Counts {
  me: { handle: string; name: string; sessions: Peer["sessions"] }
  /** Why what is shown may be behind. */
  away?: string
  /** Set while older mail is still being copied: how many messages there are so far. */
  copied?: number
  /** A sentence on unread mail that cannot be shown. */
  leftUnread: string
  /** Undefined until the relay has been reached. */
  peers?: Peer[]
  overlaps: SharedFile[]
  rooms: (RoomView & { terms: string })[]
  attention: Pick<AttentionView, "muted" | "focusUntil" | "quiet" | "trusted">
}

/** A file that one of this machine's checkouts and someone's both change. One's own other checkouts are `me`. */
export interface SharedFile {
  handle: string
  path: string
  conflict: boolean
}

export interface DiffFile {
  name: string
  notes: string[]
  added: number
  removed: number
  hunks: string
}

export interface SliceView {
  text?: string
  note?: string
  image?: { mimeType: string; data: string }
  files?: DiffFile[]
  commits?: BundledCommit[]
}

/** `notice` is a line for the person who acted. `sent` is where their message now is. */
export interface Done {
  notice: string
  sent?: Target
}

export type Recipient = Omit<SentMessage["recipients"][number], "reason"> & { reason?: string }

/** The fields of one unsent form. */
export type Draft = Record<string, string>

/** What the server says on the socket, in this order. */
export type ServerFrame =
  | { type: "challenge"; nonce: string; proofs: string[] }
  | { type: "welcome"; token: string; key: string; build: string; accounts: string[] }
  | { type: "result"; ref: number; result?: unknown; error?: string }
  | { type: "changed" | "beat" }
