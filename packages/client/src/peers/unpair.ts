import { badInput, livePairings, type PersonId } from "@crosstalk/protocol"
import { findPeer } from "../identity/addresses.ts"
import type { IdentityParts } from "../identity/parts.ts"

/** Mail already stored stays readable on both sides. `stillPeer`: the two also share a team room. */
export async function unpair(
  parts: Pick<IdentityParts, "contacts" | "trust">,
  who: string,
  consent: (handle: string) => Promise<unknown>,
): Promise<{ handle: string; stillPeer: boolean }> {
  const { contacts } = parts
  const peer = findPeer(contacts, who)
  const { handle } = peer.state
  if (livePairings(contacts.me, peer).length === 0)
    throw badInput(
      `You are not paired with ${handle}, who is your peer through a team room. Mute them, or leave the room.`,
    )
  await consent(handle)
  await endPairing(parts, peer.id)
  await contacts.sync()
  return { handle, stillPeer: contacts.isPeer(peer.id) }
}

export async function endPairing(
  { contacts, trust }: Pick<IdentityParts, "contacts" | "trust">,
  peer: PersonId,
): Promise<void> {
  trust.set(peer, undefined)
  await contacts.append(() => {
    const log = contacts.get(peer)
    const via = log ? livePairings(contacts.me, log) : []
    return via.length > 0 ? { op: "unpair", peer, via } : undefined
  })
}
