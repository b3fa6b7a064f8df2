import { arePaired, badInput, failure, PersonId } from "@crosstalk/protocol"
import * as z from "zod"
import type { IdentityParts } from "../identity/parts.ts"
import { type Code, parseCode } from "./code.ts"
import { hostMeeting, joinMeeting, type Meeting } from "./meeting.ts"

/** This and the accepting side both give the new peer's handle. */
export async function offerPairing(
  parts: Pick<IdentityParts, "membership" | "connection" | "contacts">,
  show: (code: Code) => Promise<void>,
): Promise<string> {
  return pairAt(parts, await hostMeeting(parts.connection, parts.membership.relayId, "pair", show))
}

export async function pairByCode(
  parts: Pick<IdentityParts, "membership" | "connection" | "contacts">,
  typed: string,
): Promise<string> {
  const code = parseCode(typed)
  return pairAt(parts, await joinMeeting(parts.connection, parts.membership.relayId, "pair", code))
}

async function pairAt({ contacts }: Pick<IdentityParts, "contacts">, meeting: Meeting): Promise<string> {
  const paired = (peer: PersonId): boolean => {
    const log = contacts.get(peer)
    return log !== undefined && arePaired(contacts.me, log)
  }
  await meeting.say({ person: contacts.me.id })
  const { person: peer } = await meeting.hear(z.object({ person: PersonId }))
  if (peer === contacts.me.id) throw badInput("That code is your own. To add a machine, use `crosstalk device link`.")
  await contacts.sync()
  // The other side could have claimed any id, so an existing pairing is never replaced.
  if (!paired(peer)) await contacts.append(() => ({ op: "pair", peer, via: meeting.id }))
  await meeting.say({})
  await meeting.hear(z.object({}))
  await contacts.sync()
  if (!paired(peer))
    throw failure("network_failed", "The other side did not sign the pairing. Start again with a new code.")
  return contacts.handleOf(peer)
}
