import { type Refused, SECOND_MS, unicodeSlug } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { passingOnly } from "../connection/passing.ts"
import type { Letter } from "../mail/letter.ts"
import { type PeerSession, peerOf } from "../presence/peers.ts"

const LOOK_EVERY_MS = SECOND_MS
const LETTERS_AT_START = 10
/** Positions can commit out of order, so each look goes back over the last few. */
const LOOKS_OVERLAPPED = 3

export interface Seen {
  sessions: PeerSession[]
  /** New since the last look, oldest first. */
  letters: Letter[]
}

/** One's own sessions and traffic, again and again until `over`. It consumes nothing, and outlasts the relay's absences. */
export async function* watch(
  client: Client,
  typedProject: string | undefined,
  over: AbortSignal,
): AsyncGenerator<Seen | Refused> {
  const project = typedProject === undefined ? undefined : unicodeSlug(typedProject)
  const recent: Letter[][] = []
  let floor: number | undefined

  const look = async (): Promise<Seen> => {
    await client.uplink.connect()
    const sessions = (await peerOf(client, client.contacts.me)).sessions.filter(
      (session) => !project || session.project === project,
    )
    const known = new Set(recent.flat().map(({ message }) => message.id))
    const fresh: Letter[] = []
    for await (const letter of client.inbox.history(false, undefined, floor)) {
      if (!known.has(letter.message.id)) fresh.unshift(letter)
      if (floor === undefined && fresh.length === LETTERS_AT_START) break
    }
    floor ??= (fresh[0]?.position ?? 1) - 1
    if (recent.push(fresh) > LOOKS_OVERLAPPED)
      floor = Math.max(floor, ...(recent.shift() ?? []).map(({ position }) => position))
    const concerns = ({ message: { content } }: Letter): boolean =>
      content.origin.project === project || sessions.some(({ name }) => name === content.toSession)
    return { sessions, letters: fresh.filter((letter) => !project || concerns(letter)) }
  }

  while (!over.aborted) {
    yield await look().catch(passingOnly)
    await client.uplink.next("contacts_changed", LOOK_EVERY_MS, over)
  }
}
