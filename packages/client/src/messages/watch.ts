import { type Refused, SECOND_MS, unicodeSlug } from "@crosstalk/protocol"
import { catchTransient } from "../connection/transient.ts"
import { type PeerSession, peerOf } from "../presence/peers.ts"
import type { MessageParts } from "./parts.ts"
import type { ReceivedMessage } from "./received.ts"

const POLL_MS = SECOND_MS
const MESSAGES_AT_START = 10
/** Positions can commit out of order, so each poll also covers the range of the last few. */
const POLLS_OVERLAPPED = 3

export interface Seen {
  sessions: PeerSession[]
  /** New since the last poll, oldest first. */
  messages: ReceivedMessage[]
}

/** Polls this person's sessions and mail until `over` fires. It marks nothing as read, and survives relay outages. */
export async function* watch(
  parts: MessageParts,
  typedProject: string | undefined,
  over: AbortSignal,
): AsyncGenerator<Seen | Refused> {
  const project = typedProject === undefined ? undefined : unicodeSlug(typedProject)
  const recent: ReceivedMessage[][] = []
  let floor: number | undefined

  const look = async (): Promise<Seen> => {
    await parts.connection.connect()
    const sessions = (await peerOf(parts, parts.contacts.me)).sessions.filter(
      (session) => !project || session.project === project,
    )
    const known = new Set(recent.flat().map(({ message }) => message.id))
    const fresh: ReceivedMessage[] = []
    for await (const received of parts.inbox.history(false, undefined, floor)) {
      if (!known.has(received.message.id)) fresh.unshift(received)
      if (floor === undefined && fresh.length === MESSAGES_AT_START) break
    }
    floor ??= (fresh[0]?.position ?? 1) - 1
    if (recent.push(fresh) > POLLS_OVERLAPPED)
      floor = Math.max(floor, ...(recent.shift() ?? []).map(({ position }) => position))
    const concerns = ({ message: { content } }: ReceivedMessage): boolean =>
      content.origin.project === project || sessions.some(({ name }) => name === content.toSession)
    return { sessions, messages: fresh.filter((received) => !project || concerns(received)) }
  }

  while (!over.aborted) {
    yield await look().catch(catchTransient)
    await parts.connection.next("contacts_changed", POLL_MS, over)
  }
}
