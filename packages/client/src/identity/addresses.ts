import { type PersonLog, peopleCalled, Refused } from "@crosstalk/protocol"
import type { Contacts } from "./contacts.ts"

export function findPeer(contacts: Contacts, typed: string): PersonLog {
  const peers = contacts.peers().map((log) => ({ log, handle: log.state.handle, name: log.state.name }))
  const [peer, ...others] = peopleCalled(typed, peers)
  const handles = (people: typeof peers): string[] => people.map(({ handle }) => handle).sort()
  if (!peer) throw new Refused({ code: "unknown_address", known: handles(peers) })
  if (others.length > 0) throw new Refused({ code: "ambiguous_address", candidates: handles([peer, ...others]) })
  return peer.log
}
