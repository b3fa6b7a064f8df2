import type { RoomLog } from "@crosstalk/protocol"
import { tolerating } from "../connection/transient.ts"
import type { IdentityParts } from "../identity/parts.ts"
import { logged } from "../store/client-log.ts"
import { signInto } from "./rooms.ts"

/** The relay can bar someone, but cannot sign. So each room's admin takes them off the roster when they next connect. */
export async function signRemovals(parts: Pick<IdentityParts, "home" | "connection" | "contacts">): Promise<void> {
  const { contacts } = parts
  for (const { id, state } of contacts.joinedRooms()) {
    if (!state.admins.has(contacts.me.id)) continue
    // Nothing can be signed at the head of a log that needs an upgrade.
    if (contacts.rooms.stopped.has(id) || contacts.people.stopped.has(contacts.me.id)) continue
    for (const person of [...state.members, ...state.invited.keys()].filter((member) => contacts.isBarred(member))) {
      await contacts
        .untilCurrent(async () => {
          const { tips, state: now } = contacts.rooms.get(id) as RoomLog
          if (now.members.has(person) || now.invited.has(person))
            await signInto(parts, id, tips, { op: "remove", person })
        })
        // A room that a restored relay is behind on must not keep its admin from connecting.
        .catch(tolerating("stale_head", "log_forked"))
      // Not awaited: this runs inside a sync.
      contacts.sync().catch(logged(parts.home, "sync after a removal"))
    }
  }
}
