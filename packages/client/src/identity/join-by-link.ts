import { userInfo } from "node:os"
import { isLoopback, type Link } from "@crosstalk/protocol"
import type { Client } from "../client.ts"
import { tryGit } from "../git.ts"
import { hasJoined } from "../home/device.ts"
import { trustTip } from "../text/attention.ts"
import { oneLine } from "../text/fence.ts"
import { termsOf } from "../text/rooms.ts"
import { joinRelay, type Offer } from "./join.ts"
import { useLink } from "./links.ts"

const PEERS_SEE =
  "Peers see your name, your local time, whether you are online, and each session's name, repository, branch and whether it is busy. They see no prompts, code or files unless you send them."

const PLAIN_HTTP =
  "This relay uses plain http. Messages stay sealed, but anyone on the network between you can see who writes to whom and when, and can drop mail or mark it read. Use a VPN or https on a network that you do not trust."

export interface Joiner {
  /** Throws to back out. An admin's link pairs with nobody, and has no question. */
  consent(terms: string[], question: string | undefined): Promise<void>
  name(): Promise<string>
  /** Called only once there is an identity. */
  withClient(work: (client: Client) => Promise<Joined>): Promise<Joined>
}

export interface Joined {
  handle: string
  relay: string
  peer: string | undefined
  room: string | undefined
}

/** Makes an identity if `home` has none, then takes the pairing and the room that the link offers. */
export async function joinByLink(home: string, link: Link, joiner: Joiner): Promise<Joined> {
  const newcomer = !hasJoined(home)
  const exposed = newcomer && link.relay.startsWith("http:") && !isLoopback(link.relay)
  let agreed = false
  const consent = async ({ inviter, room }: Offer): Promise<void> => {
    if (agreed) return
    await joiner.consent(
      [...(exposed ? [PLAIN_HTTP] : []), PEERS_SEE, ...(room ? [termsOf(room)] : [])],
      inviter &&
        `Pair with ${oneLine(inviter.state.name)} (${inviter.state.handle})${room ? ` and join #${room.name}` : ""}?`,
    )
    agreed = true
  }
  if (newcomer) await joinRelay(home, link, (offer) => consent(offer).then(joiner.name))
  return joiner.withClient(async (client) => {
    // A newcomer's first connection also shares their presence key.
    const { room } = newcomer && !link.inviter ? { room: undefined } : await useLink(client, link, consent)
    const peer = link.inviter && client.contacts.handleOf(link.inviter)
    return { handle: client.handle, relay: client.membership.relay, peer, room }
  })
}

export async function suggestedName(folder: string): Promise<string> {
  return (await tryGit(folder, ["config", "user.name"])) || userInfo().username
}

export function showJoined({ handle, relay, peer, room }: Joined): string {
  const joined = `You are ${handle} on ${relay}${peer ? `, and paired with ${peer}` : ""}.${room ? ` You are in ${room}.` : ""}`
  if (!peer) return joined
  return `${joined}\n${trustTip(`${peer}, or for a team: crosstalk trust ${room?.replace("#", "room:") ?? "room:NAME"}`)}`
}
