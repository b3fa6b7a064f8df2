import { badInput, type Refused, SELF, type SessionName, unicodeSlug } from "@crosstalk/protocol"
import type { IdentityParts } from "../identity/parts.ts"
import { ownSessions } from "../presence/peers.ts"
import type { KnownSession } from "../store/contact-files.ts"
import type { Destination } from "./destination.ts"
import type { MessageParts } from "./parts.ts"

export function isOwnAddress({ contacts }: Pick<IdentityParts, "contacts">, person: string): boolean {
  const { handle } = contacts.me.state
  return [SELF, handle].includes(unicodeSlug(person))
}

export function isBroadcast(session: string): boolean {
  return session.trim() === "*" || unicodeSlug(session) === "all"
}

/** `me/backend` is one session, live or closed this week. `me/*` is every other live one, each with a delivery of its own. */
export async function resolveOwnAddress(
  parts: MessageParts,
  typed: string | undefined,
  offline: Refused | undefined,
): Promise<Destination> {
  const { contacts, profile, session: self } = parts
  const all = await ownSessions(parts, offline)
  const others = all.filter(({ name }) => name !== self?.name)
  const inReach = others.filter(({ project }) => !profile.project || project === profile.project)
  const ofProject = profile.project ? ` in the project ${profile.project}` : ""
  const to = (sessions: KnownSession[], address: string): Destination => ({
    people: [contacts.me],
    own: sessions,
    address,
  })

  if (typed !== undefined && isBroadcast(typed)) {
    const live = inReach.filter((session) => session.live)
    if (live.length === 0) throw badInput(`Not sent: you have no other live session${ofProject}.`)
    return to(live, "me/*")
  }
  const name: SessionName = unicodeSlug(typed ?? "")
  const session = others.find((other) => other.name === name)
  if (session) return to([session], `me/${name}`)
  if (name === self?.name) throw badInput("Not sent: that is this very session.")
  const known = inReach.map((other) => `me/${other.name}`)
  throw badInput(
    `Not sent: no such session of yours. ${known.length > 0 ? `Known addresses${ofProject}: ${known.join(", ")}, me/all.` : `You have no other session${ofProject}.`}`,
  )
}
