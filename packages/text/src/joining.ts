import type { Joined, JoinOffer } from "@crosstalk/client"
import { oneLine } from "@crosstalk/client"
import { handleFrom } from "@crosstalk/protocol"
import { trustTip } from "./attention.ts"
import { FOOTPRINT_TERMS } from "./overlaps.ts"
import { termsOf } from "./rooms.ts"

const PEERS_SEE =
  "Peers see your name, your local time, whether you are online, and each session's name, repository, branch and whether it is busy. They see no prompts, code or files unless you send them."

const PLAIN_HTTP =
  "This relay uses plain http. Messages stay sealed, but anyone on the network between you can see who writes to whom and when, and can drop mail or mark it read. Use a VPN or https on a network that you do not trust."

const ADMINS_PHRASE =
  "You are its admin. Make a recovery phrase now, or losing this machine loses those rights: crosstalk recovery"

/** What someone agrees to by using a link. An admin's link pairs with nobody, and has no question. */
export function joiningTerms(
  { inviter, room, plainHttp, newcomer }: JoinOffer,
  name?: string,
): {
  terms: string[]
  question: string | undefined
} {
  const handle = newcomer && (newcomer.handle ?? handleFrom(name ?? ""))
  return {
    terms: [
      ...(handle ? [handleTerms(handle)] : []),
      ...(plainHttp ? [PLAIN_HTTP] : []),
      PEERS_SEE,
      FOOTPRINT_TERMS,
      ...(room ? [termsOf(room)] : []),
    ],
    question:
      inviter && `Pair with ${oneLine(inviter.name)} (${inviter.handle})${room ? ` and join #${room.name}` : ""}?`,
  }
}

export function handleTerms(handle: string): string {
  return `Your handle will be ${handle}. Colleagues write to it, and it cannot be changed.`
}

export function showJoined({ handle, relay, admin, peer, room }: Joined): string {
  const joined = `You are ${handle} on ${relay}${peer ? `, and paired with ${peer}` : ""}.${room ? ` You are in ${room}.` : ""}`
  if (admin) return `${joined}\n${ADMINS_PHRASE}`
  if (!peer) return joined
  return `${joined}\n${trustTip(`${peer}, or for a team: crosstalk trust ${room?.replace("#", "room:") ?? "room:NAME"}`)}`
}
