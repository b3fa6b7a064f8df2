import { badInput, failure, peopleCalled, SELF, slug, splitAddress, unicodeSlug } from "@crosstalk/protocol"
import type { SessionSettings } from "../base/settings.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { isRoomAddress } from "../identity/room-names.ts"
import type { PresenceParts } from "../presence/parts.ts"
import type { KnownSession } from "../store/contact-files.ts"
import type { Destination } from "./destination.ts"
import { isBroadcast, isOwnAddress } from "./own-address.ts"

export function checkSendRules({ allow, block }: SessionSettings): void {
  if (allow && block)
    throw badInput("CROSSTALK_DM_ALLOW and CROSSTALK_DM_BLOCK are both set. Unset one, and restart this session.")
}

/**
 * Narrows a destination to those whom this session may write to, and names the rest. Every verb
 * comes through here. It throws if nobody is left, or if any one of several named people is ruled out.
 */
export function applySendRules(
  parts: Pick<PresenceParts, "contacts" | "profile">,
  to: Destination,
): Destination & { withheld: string[] } {
  if (to.unheard) return { ...to, withheld: [] }
  if (to.several) {
    for (const one of to.several) applySendRules(parts, one)
    return { ...to, withheld: [] }
  }
  const { settings, project } = parts.profile
  const { allow, block, broadcastRoles, role } = settings
  checkSendRules(settings)
  const outside = to.own?.find((session) => project && session.project !== project)
  if (outside)
    throw failure(
      "send_rule",
      `Not sent: this session is in the project ${project}, and reaches only your sessions in it. me/${outside.name} is not.`,
    )
  // Only the role from the environment counts. Otherwise a session could register an allowed role for itself.
  if (
    broadcastRoles &&
    (to.address === "me/*" || to.address.startsWith("#")) &&
    !(role && broadcastRoles.some((each) => unicodeSlug(each) === unicodeSlug(role)))
  ) {
    throw failure(
      "send_rule",
      `Not sent: CROSSTALK_BROADCAST_ROLES lets only these roles broadcast, as set by CROSSTALK_SESSION_ROLE: ${broadcastRoles.join(", ")}.`,
    )
  }

  const entries = allow ?? block
  if (!entries) return { ...to, withheld: [] }
  const permits = (matches: (entry: string) => boolean): boolean => entries.some(matches) === Boolean(allow)
  // Mail for a person may land in any of their sessions, so it counts as reaching a blocked one.
  const mayReach = (session: string): boolean => (to.session === undefined ? !allow : session === to.session)
  const own = to.own?.filter((session) => permits((entry) => namesOwnSession(parts, entry, session)))
  const people = to.own
    ? to.people
    : to.people.filter(({ id }) =>
        permits((entry) => namesRoom(parts, entry, to.room) || namesPerson(parts, entry, id, mayReach)),
      )
  if ((own ?? people).length === 0)
    throw failure(
      "send_rule",
      `Not sent: ${allow ? "CROSSTALK_DM_ALLOW" : "CROSSTALK_DM_BLOCK"} keeps this session from writing to ${to.address}.`,
    )
  const withheld = [
    ...(to.own ?? []).filter((session) => !own?.includes(session)).map(({ name }) => `me/${name}`),
    ...to.people.filter((person) => !people.includes(person)).map(({ state }) => state.handle),
  ]
  return { ...to, people, own, withheld }
}

/** A bare word is a session's name or its role. */
function namesOwnSession(parts: Pick<IdentityParts, "contacts">, entry: string, { name, role }: KnownSession): boolean {
  const { person, session } = splitAddress(entry)
  if (session !== undefined)
    return isOwnAddress(parts, person) && (isBroadcast(session) || unicodeSlug(session) === name)
  return !isRoomAddress(entry) && [name, role, SELF].includes(unicodeSlug(person))
}

/** A role never matches here: a peer chooses their own. */
function namesPerson(
  { contacts }: Pick<IdentityParts, "contacts">,
  entry: string,
  id: string,
  mayReach: (session: string) => boolean,
): boolean {
  const { person, session } = splitAddress(entry)
  const everyone = contacts.people.all().map((log) => ({ id: log.id, handle: log.state.handle, name: log.state.name }))
  return (
    peopleCalled(person, everyone).some((named) => named.id === id) &&
    (session === undefined || isBroadcast(session) || mayReach(unicodeSlug(session)))
  )
}

function namesRoom({ contacts }: Pick<IdentityParts, "contacts">, entry: string, room: string | undefined): boolean {
  const [name = "", prefix = ""] = entry
    .replace(/^\s*(#|room\s*:)/i, "")
    .toLowerCase()
    .split(".")
  return (
    room !== undefined &&
    isRoomAddress(entry) &&
    contacts.rooms.get(room)?.state.name === slug(name) &&
    room.startsWith(prefix.trim())
  )
}
