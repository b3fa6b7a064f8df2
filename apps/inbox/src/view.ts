/** What passes between the server and the page. No key is in it. */
import type { AttentionView, OverlapCounts, Peer, ReceivedMessage, RoomView, SentMessage } from "@crosstalk/client"
import type { Content, Intent, Item, Kind, Outcome, Slice } from "@crosstalk/protocol"

/** A value after a trip through JSON. */
export type Json<Value> = Value extends Date
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Json<Value[Key]> }
    : Value

export interface MessageView
  extends Pick<Content, "text" | "origin" | "toSession" | "fromAgent" | "standIn" | "decision"> {
  id: string
  position: number
  /** The same for the messages of one thread with one person or room. */
  thread: string
  threadName?: string
  from: string
  to: string
  /** The other side: a handle, a room, or `me`. */
  party: string
  own: boolean
  standing: ReceivedMessage["standing"]
  partial: boolean
  fromLeaver?: boolean
  /** From a session of ours, in a turn that someone else started. */
  relayed: boolean
  at: string
  kind: Kind
  intent: Intent
  outcome?: Outcome
  state?: Item["state"]
  taker?: string
  /** What this person may do with it now. */
  outcomes: Outcome[]
  unread: boolean
  handoff?: Pick<NonNullable<Content["handoff"]>, "done" | "left" | "files" | "base">
  slices: Omit<Slice, "key" | "hash">[]
}

export interface Snapshot {
  me: { handle: string; name: string; sessions: Peer["sessions"] }
  /** Why the relay cannot be asked. The rest is then as it was last seen. */
  away?: string
  loaded: boolean
  messages: MessageView[]
  /** Whether there is earlier mail than this. */
  more: boolean
  receipts: ReceiptView[]
  peers: Peer[]
  /** Files that this machine's checkouts and someone's both change. One's own other checkouts are `me`. */
  overlaps: Pick<OverlapCounts, "handle" | "shared" | "conflicts">[]
  rooms: (RoomView & { terms: string })[]
  attention: Pick<AttentionView, "muted" | "focusUntil" | "quiet">
}

export interface Hits {
  messages: MessageView[]
  lookedAt: number
  next?: number
}

export interface SliceView {
  text?: string
  note?: string
}

/** `notice` is a line for the person who acted. */
export interface Done {
  notice: string
}

export interface ReceiptView extends Omit<SentMessage, "recipients"> {
  recipients: (Omit<SentMessage["recipients"][number], "reason"> & { reason?: string })[]
}
