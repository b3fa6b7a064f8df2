import { userInfo } from "node:os"
import { isLoopback, type Link } from "@crosstalk/protocol"
import { tolerating } from "../connection/transient.ts"
import { tryGit } from "../git/git.ts"
import { joinRelay, type Offer } from "../identity/join.ts"
import { hasJoined } from "../store/device.ts"
import type { Account } from "./account.ts"

export interface JoinOffer {
  inviter: { name: string; handle: string } | undefined
  room: Offer["room"]
  /** Set if this makes a new identity. `handle` is one that the link fixes, whatever the name. */
  newcomer: { handle: string | undefined } | undefined
  /** A newcomer would reach the relay with no TLS, across a network. */
  plainHttp: boolean
}

export interface Joiner {
  /** Throws to back out. */
  consent(offer: JoinOffer): Promise<void>
  name(fixedHandle: string | undefined): Promise<string>
  /** Called only once there is an identity. */
  withAccount(work: (account: Account) => Promise<Joined>): Promise<Joined>
}

export interface Joined {
  handle: string
  relay: string
  /** Set for a newcomer who is an admin of the relay. */
  admin: boolean
  peer: string | undefined
  room: string | undefined
}

/** Makes an identity if `home` has none, then takes the pairing and the room that the link offers. */
export async function joinByLink(home: string, link: Link, joiner: Joiner): Promise<Joined> {
  const newcomer = !hasJoined(home)
  const exposed = newcomer && link.relay.startsWith("http:") && !isLoopback(link.relay)
  let agreed = false
  const consent = async ({ inviter, room, handle }: Offer): Promise<void> => {
    if (agreed) return
    await joiner.consent({
      inviter: inviter?.state,
      room,
      plainHttp: exposed,
      newcomer: newcomer ? { handle } : undefined,
    })
    agreed = true
  }
  if (newcomer) await joinRelay(home, link, (offer) => consent(offer).then(() => joiner.name(offer.handle)))
  return joiner.withAccount(async (account) => {
    // A newcomer's first connection also shares their presence key.
    const { room } = newcomer && !link.inviter ? { room: undefined } : await account.peers.useLink(link, consent)
    // An attempt that ran out of disk space may have stored no log, and the handle is in it.
    if (!link.inviter) await account.refresh()
    const peer = link.inviter && account.peers.handleOf(link.inviter)
    const admin = newcomer && !link.inviter && !!(await account.admin.people().catch(tolerating("not_admin")))
    return { handle: account.handle, relay: account.relay, admin, peer, room }
  })
}

export async function suggestedName(folder: string): Promise<string> {
  return (await tryGit(folder, ["config", "user.name"])) || userInfo().username
}
