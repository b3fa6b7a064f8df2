import type { PublicKey } from "../base/ids.ts"
import type { PersonChange, PersonLog } from "./person.ts"

/** The pairings that both logs record and neither has ended. Two people have two if each used the other's link. */
export function livePairings(one: PersonLog, other: PersonLog): PublicKey[] {
  const claimed = new Set([one.state.pairings.get(other.id), other.state.pairings.get(one.id)])
  return [...claimed]
    .filter((via) => via !== undefined)
    .filter((via) => standsBehind(one, other, via) && standsBehind(other, one, via))
}

export function arePaired(one: PersonLog, other: PersonLog): boolean {
  return livePairings(one, other).length > 0
}

/** Whether `me` ever agreed to hear from `other`, so that mail sent before an unpair can still be read. */
export function everPaired(me: PersonLog, other: PersonLog): boolean {
  if (me.state.pairings.has(other.id) || me.state.endedPairings.has(other.id)) return true
  return [...(other.state.usedLinks.get(me.id) ?? [])].some((via) => linkAdmits(me, other, via))
}

/** What `me` must sign to catch up with `other`: its half of a join by link, or the end of a pairing. */
export function owedTo(other: PersonLog, me: PersonLog): PersonChange | undefined {
  const mine = me.state.pairings.get(other.id)
  const live = livePairings(me, other)
  if (live[0] !== undefined) {
    return mine !== undefined && live.includes(mine) ? undefined : { op: "pair", peer: other.id, via: live[0] }
  }
  const endedByThem = mine !== undefined && other.state.endedPairings.get(me.id)?.has(mine)
  return endedByThem ? { op: "unpair", peer: other.id, via: [mine] } : undefined
}

function standsBehind(person: PersonLog, peer: PersonLog, via: PublicKey): boolean {
  if (person.state.endedPairings.get(peer.id)?.has(via)) return false
  return person.state.pairings.get(peer.id) === via || linkAdmits(person, peer, via)
}

/** A link entry stands for the inviter's half of a pairing until they are online to sign it. */
function linkAdmits(inviter: PersonLog, joiner: PersonLog, via: PublicKey): boolean {
  const link = inviter.state.links.get(via)
  if (!link || !joiner.state.usedLinks.get(inviter.id)?.has(via)) return false
  return !link.revoked && link.joined.size < link.uses
}
